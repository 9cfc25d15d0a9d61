// The length of frames, and the script in each, while a plan plays and while a graph is panned.

import { type App, withApp } from "../app.mts";
import { chain } from "../libraries.mts";
import { ms, percentile, type Row } from "../measure.mts";

/** What is done once a frame: `each` has the frame's number in `frame`, and the element that matches `css` in `target`. */
interface Act {
  before?: (app: App) => Promise<unknown>;
  css: string;
  each: string;
  seconds: number;
}

/** At the fastest speed, 300 steps take a little over 15 seconds. A plan starts again at its end. */
const play: Act = {
  before: (app) => app.choose("[aria-label=Speed]", "16"),
  css: ".transport .primary",
  each: `if (target.ariaLabel === "Play" && last !== "Play") target.click(); last = target.ariaLabel`,
  seconds: 17,
};
const pan: Act = {
  css: ".surface",
  each: `target.dispatchEvent(new WheelEvent("wheel", { deltaY: frame % 40 < 20 ? 9 : -9 }))`,
  seconds: 3,
};
const fit = `document.querySelector("[aria-label=Fit]").click(); return new Promise((done) => setTimeout(done, 600))`;
const panFitted: Act = { ...pan, before: (app) => app.script(fit) };

/** Gives `read()` for each frame. `setUp` defines it, with `timed` to wrap the act and `undo` for the end. */
function frames(app: App, { css, each, seconds }: Act, setUp: string) {
  return app.script<number[]>(`return (async () => {
    const [readings, request, target] = [[], requestAnimationFrame, document.querySelector("${css}")];
    ${setUp}
    for (let frame = 0, last, end = performance.now() + ${1000 * seconds}; performance.now() < end; frame++) {
      await new Promise(request);
      readings.push(read());
      timed(() => { ${each} })();
    }
    undo();
    return readings.slice(1);
  })()`);
}

const lengths = `
  let then;
  const [timed, undo, read] = [(callback) => callback, () => {}, () => -then + (then = performance.now())];`;

/**
 * Script is the act, the page's own timers and frame callbacks, and every render. The page's clock counts whole
 * milliseconds, so each piece starts on a tick, and the turns of a loop up to the tick after it give the fraction.
 */
const scripts = `
  function tick() {
    const from = performance.now();
    let turns = 0;
    while (performance.now() === from) turns++;
    return [from + 1, turns];
  }
  const pace = Array.from({ length: 99 }, () => tick()[1]).sort((a, b) => a - b)[49];
  let [script, began] = [0, 0];
  const start = () => (tick(), (began = performance.now()));
  function stop() {
    const [now, turns] = tick();
    script += now - Math.min(1, turns / pace) - began;
  }
  // React renders in a microtask, which comes before this one.
  const timed = (callback) => (...args) => (start(), callback(...args), queueMicrotask(stop));
  const [later, post, { port1, port2 }] = [setTimeout, MessagePort.prototype.postMessage, new MessageChannel()];
  window.requestAnimationFrame = (callback) => request(timed(callback));
  window.setTimeout = (callback, delay) => later(timed(callback), delay);
  // It puts off some renders with a message to itself. Ours, before and after it, time those.
  port1.onmessage = ({ data }) => (data ? start() : stop());
  MessagePort.prototype.postMessage = function (message) {
    post.call(port2, true), post.call(this, message), post.call(port2, false);
  };
  const undo = () => ([window.requestAnimationFrame, window.setTimeout, MessagePort.prototype.postMessage] = [request, later, post]);
  const read = () => [script, (script = 0)][0];`;

/** Timing the script lengthens the frames, so each is measured in a new window. */
async function measure(steps: number, what: string, ...acts: Act[]) {
  const results: number[][] = [];
  await withApp({ ...chain(steps), timed: true }, async (app) => {
    await app.verdict();
    await app.find("[data-graph=plan]");
    for (const act of acts) {
      await act.before?.(app);
      results.push(await frames(app, act, what));
    }
  });
  return results;
}

const mean = (values: number[] = [NaN]) => values.reduce((sum, value) => sum + value) / values.length;

async function rows(steps: number, base: number, acts: Record<string, Act>, target = "2x of 10 nodes; 4 ms") {
  const all = Object.values(acts);
  const [long, busy] = [await measure(steps, lengths, ...all), await measure(steps, scripts, ...all)];
  return Object.keys(acts).map((what, index): Row => {
    const [length, times = []] = [mean(long[index]), busy[index]];
    const over = `${times.filter((time) => time >= 4).length} of ${times.length} frames have 4 ms or more`;
    const script = `script p95 ${ms(percentile(times, 95))}, at most ${ms(Math.max(...times))}; ${over}`;
    return [what, `frames ${(length / base).toFixed(2)}x: ${ms(length)} against ${ms(base)}; ${script}`, target];
  });
}

export default async function (): Promise<Row[]> {
  const [panned, played] = await measure(10, lengths, pan, play);
  return [
    ...(await rows(300, mean(played), { "Playing a 300-step plan": play })),
    ...(await rows(3000, mean(played), { "Playing a 3,000-step plan": play }, "")),
    ...(await rows(5000, mean(panned), {
      "Panning a 5,000-node graph": pan,
      "Panning it, zoomed out to fit": panFitted,
    })),
  ];
}
