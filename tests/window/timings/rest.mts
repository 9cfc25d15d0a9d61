// Cancelling a search, and what the window costs while nothing happens.

import { setTimeout as sleep } from "node:timers/promises";
import { type App, withApp } from "../app.mts";
import { endless } from "../libraries.mts";
import { latency, ms, processorTime, type Row, spread } from "../measure.mts";

const IDLE_SECONDS = 20;

/** It begins once WebKit has collected the garbage of what went before. */
async function idle(app: App): Promise<number> {
  await sleep(30_000);
  const before = processorTime(app);
  await sleep(IDLE_SECONDS * 1000);
  return processorTime(app) - before;
}

export default async function (): Promise<Row[]> {
  const times: number[] = [];
  let [ours, empty] = [NaN, NaN];
  await withApp({ ...endless, timed: true }, async (app) => {
    await app.click("[data-fact=endless] .switch");
    for (let round = 0; round < 10; round++) {
      await app.find(".verdict button", "Cancel");
      await sleep(1000);
      times.push(
        await latency(app, () => app.click(".verdict button"), `document.querySelector("[data-status=limit]")`),
      );
      await app.press("F5");
    }
    await app.click("[data-fact=endless] .switch");
    await app.plan("give_up");
    ours = await idle(app);
    await app.start([], "examples/empty");
    empty = await idle(app);
  });
  return [
    ["Cancel a search", spread(times), "50 ms"],
    [
      "Idle, with a workspace open",
      `${ms(ours)} of processor time in ${IDLE_SECONDS} s; an empty window ${ms(empty)}`,
      "none measurable",
    ],
  ];
}
