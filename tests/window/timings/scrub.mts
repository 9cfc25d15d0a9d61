// From a move of the scrubber to the world, the plan and the details of that event, in runs of 100,000 events.

import { until, withApp } from "../app.mts";
import { library } from "../libraries.mts";
import { ms, type Row, spread } from "../measure.mts";

const SEEKS = 60;

/** Counts to `end` in steps of two events each, beside 1,000 other facts. */
const counter = (end: number) => `[objects]
gauge = ${JSON.stringify(Array.from({ length: 1000 }, (_, index) => `g${index}`))}
[facts]
n = 0
reading = { of = ["gauge"], start = 0 }
[actions.add]
needs = ["n < ${end}"]
effects = ["n += 1"]
`;

/** A goal for each hundred, so that the run makes 500 plans. */
const laps = Array.from(
  { length: 500 },
  (_, lap) => `[goals.lap_${lap}]\nwants = "n >= ${100 * (lap + 1)}"\npriority = ${500 - lap}`,
);

const runs = [
  ["500 plans of 100 steps", counter(50_000) + laps.join("\n")],
  ["one plan of 50,000 steps", `${counter(50_000)}[goals.all]\nwants = "n == 50000"`],
] as const;

const seek = `
  const slider = document.querySelector("[aria-label='Position in the run']");
  const event = () => document.querySelector("[data-event]").dataset.event;
  const [before, start] = [event(), performance.now()];
  return new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (event() === before) return;
      observer.disconnect();
      setTimeout(resolve, 150, performance.now() - start);
    }).observe(document.body, { subtree: true, attributes: true, childList: true });
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(slider, arguments[0]);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  });`;

export default async function (): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, text] of runs) {
    await withApp({ ...library(text), open: [], timed: true }, async (app) => {
      app.telos("run", "library.toml", "--mode", "fast", "--timeout", "60");
      await app.launch(["library.toml"]);
      await app.verdict();
      const start = performance.now();
      await app.click("[data-tab=runs]");
      await until("the run", async () => (await app.texts("[data-event]")).length, 60);
      const opening = performance.now() - start;
      const events = Number((await app.texts("[aria-label='Position in the run']", "max"))[0]) + 1;
      const times: number[] = [];
      for (let count = 1; count <= SEEKS; count++) times.push(await app.script(seek, (count * 61_803) % events));
      const what = `Scrub to any event of ${events.toLocaleString("en")}, ${name}`;
      rows.push([what, `${spread(times)}; ${ms(opening)} to open`, "30 ms"]);
    });
  }
  return rows;
}
