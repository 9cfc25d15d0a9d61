// The length of frames, and the script in each, while a plan plays and while a graph is panned.

import { type App, withApp } from "../app.mts";
import { chain } from "../libraries.mts";
import { ms, percentile, type Row } from "../measure.mts";

/** At the fastest speed, 300 steps take 15 seconds. */
const SECONDS = { play: 15, pan: 3 };

/**
 * Runs `each` once a frame, with the frame's number in `frame` and the element that matches `css` in `target`. Script is
 * that call, the page's own timers and frame callbacks, and every render.
 */
async function frames(app: App, css: string, each: string, seconds: number) {
  return app.script<{ lengths: number[]; scripts: number[] }>(`return (async () => {
    const [lengths, scripts, request, later] = [[], [], requestAnimationFrame, setTimeout];
    const target = document.querySelector("${css}");
    let script = 0;
    // React renders in a microtask, which comes before this one.
    const timed = (callback) => (...args) => {
      const start = performance.now();
      callback(...args);
      queueMicrotask(() => (script += performance.now() - start));
    };
    window.requestAnimationFrame = (callback) => request(timed(callback));
    window.setTimeout = (callback, delay) => later(timed(callback), delay);
    // It puts off some renders with a message to itself. Ours, before and after it, time those.
    const [{ port1, port2 }, post] = [new MessageChannel(), MessagePort.prototype.postMessage];
    let began;
    port1.onmessage = ({ data }) => (data ? (began = performance.now()) : (script += performance.now() - began));
    MessagePort.prototype.postMessage = function (message) {
      post.call(port2, true), post.call(this, message), post.call(port2, false);
    };
    for (let frame = 0, last, end = performance.now() + ${1000 * seconds}; !(last > end); frame++) {
      await new Promise(request);
      const now = performance.now();
      if (last) lengths.push(now - last), scripts.push(script);
      [last, script] = [now, 0];
      timed(() => { ${each} })();
    }
    [window.requestAnimationFrame, window.setTimeout, MessagePort.prototype.postMessage] = [request, later, post];
    return { lengths, scripts };
  })()`);
}

type Frames = Awaited<ReturnType<typeof frames>>;

/** A short plan starts again at its end. */
async function play(app: App) {
  await app.choose("[aria-label=Speed]", "16");
  const press = `if (target.ariaLabel === "Play") target.click()`;
  return frames(app, ".transport [aria-label=Play]", press, SECONDS.play);
}

const wheel = `target.dispatchEvent(new WheelEvent("wheel", { deltaY: frame % 40 < 20 ? 9 : -9 }))`;
const pan = (app: App) => frames(app, ".surface", wheel, SECONDS.pan);

async function panFitted(app: App) {
  await app.script(
    `document.querySelector("[aria-label=Fit]").click(); return new Promise((done) => setTimeout(done, 600))`,
  );
  return pan(app);
}

async function measure(steps: number, ...acts: ((app: App) => Promise<Frames>)[]) {
  const results: Frames[] = [];
  await withApp({ ...chain(steps), timed: true }, async (app) => {
    await app.verdict();
    await app.find("[data-graph=plan]");
    for (const act of acts) results.push(await act(app));
  });
  return results;
}

function row(what: string, large?: Frames, small?: Frames): Row {
  const meanOf = ({ lengths } = { lengths: [NaN] }) => lengths.reduce((sum, length) => sum + length) / lengths.length;
  const [mean, base, scripts] = [meanOf(large), meanOf(small), large?.scripts ?? []];
  const over = `${scripts.filter((script) => script > 3.5).length} of ${scripts.length} frames have 4 ms or more`;
  const script = `script p95 ${ms(percentile(scripts, 95))}, at most ${ms(Math.max(...scripts))}; ${over}`;
  return [
    what,
    `frames ${(mean / base).toFixed(2)}x: ${ms(mean)} against ${ms(base)}; ${script}`,
    "2x of 10 nodes; 4 ms",
  ];
}

export default async function (): Promise<Row[]> {
  const [small, played, panned] = [
    await measure(10, pan, play),
    await measure(300, play),
    await measure(5000, pan, panFitted),
  ];
  return [
    row("Playing a 300-step plan", played[0], small[1]),
    row("Panning a 5,000-node graph", panned[0], small[0]),
    row("Panning it, zoomed out to fit", panned[1], small[0]),
  ];
}
