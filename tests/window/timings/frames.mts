// The length of frames, and the script in each, while a plan plays and while a graph is panned.

import { type App, withApp } from "../app.mts";
import { chain } from "../libraries.mts";
import { ms, percentile, type Row } from "../measure.mts";

const FRAMES = 150;

/**
 * Runs `each` once a frame, with the frame's number in `frame`. Script is that call, every render, and the page's
 * own frame callbacks.
 */
async function frames(app: App, each: string) {
  const { lengths, scripts } = await app.script<{ lengths: number[]; scripts: number[] }>(`return (async () => {
    const [lengths, scripts, request] = [[], [], requestAnimationFrame];
    let script = 0;
    window.requestAnimationFrame = (callback) => request((time) => {
      const start = performance.now();
      callback(time);
      script += performance.now() - start;
    });
    // React puts off some renders with a message to itself. Ours, before and after it, time those.
    const [{ port1, port2 }, post] = [new MessageChannel(), MessagePort.prototype.postMessage];
    let began;
    port1.onmessage = ({ data }) => (data ? (began = performance.now()) : (script += performance.now() - began));
    MessagePort.prototype.postMessage = function (message) {
      post.call(port2, true), post.call(this, message), post.call(port2, false);
    };
    for (let frame = 0, last; frame <= ${FRAMES}; frame++) {
      await new Promise(request);
      const start = performance.now();
      if (last) lengths.push(start - last), scripts.push(script);
      ${each};
      await null; await null;
      [last, script] = [start, performance.now() - start];
    }
    [window.requestAnimationFrame, MessagePort.prototype.postMessage] = [request, post];
    return { lengths, scripts };
  })()`);
  const mean = lengths.reduce((sum, length) => sum + length) / lengths.length;
  return { mean, script: percentile(scripts, 95) };
}

const key = (key: string) => `dispatchEvent(new KeyboardEvent("keydown", { key: ${key} }))`;
/** A step every third frame is the fastest speed. A short plan starts again at its end. */
const play = `if (frame % 3 === 0) ${key(`document.querySelector(".position").textContent.startsWith("Goal") ? "Home" : "."`)}`;
const pan = `document.querySelector(".surface").dispatchEvent(new WheelEvent("wheel", { deltaY: frame % 40 < 20 ? 9 : -9 }))`;

const fit = `document.querySelector("[aria-label=Fit]").click(); return new Promise((done) => setTimeout(done, 600))`;

/** Times each of the scripts. Before the one at `fitAt`, it zooms out to fit. */
async function measure(steps: number, scripts: string[], fitAt = -1) {
  const results: { mean: number; script: number }[] = [];
  await withApp({ ...chain(steps), timed: true }, async (app) => {
    await app.verdict();
    await app.find("[data-graph=plan]");
    for (const script of scripts) {
      if (results.length === fitAt) await app.script(fit);
      results.push(await frames(app, script));
    }
  });
  return results;
}

export default async function (): Promise<Row[]> {
  const [small, played, panned] = [
    await measure(10, [play, pan]),
    await measure(300, [play]),
    await measure(5000, [pan, pan], 1),
  ];
  const row = (what: string, { mean, script } = { mean: NaN, script: NaN }, base = NaN): Row => [
    what,
    `frames ${(mean / base).toFixed(2)}x: ${ms(mean)} against ${ms(base)}; script p95 ${ms(script)}`,
    "2x of 10 nodes; 4 ms",
  ];
  return [
    row("Playing a 300-step plan", played[0], small[0]?.mean),
    row("Panning a 5,000-node graph", panned[0], small[1]?.mean),
    row("Panning it, zoomed out to fit", panned[1], small[1]?.mean),
  ];
}
