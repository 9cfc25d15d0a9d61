// From the start of the process to a drawn plan, against the first paint of an empty Tauri window.

import { setTimeout as sleep } from "node:timers/promises";
import { until, withApp } from "../app.mts";
import { example } from "../libraries.mts";
import { ms, percentile, type Row } from "../measure.mts";

const ROUNDS = 15;

export default async function (): Promise<Row[]> {
  const options = example("engineering");
  const [stock, tuned, telos]: [number[], number[], number[]] = [[], [], []];
  await withApp({ ...options, timed: true }, async (app) => {
    async function time(mark: string, program: string, ...flags: string[]) {
      await app.start(options.open, program, ...flags);
      // Asking the page while it loads would slow it down.
      await sleep(1000);
      const body =
        "const [e] = performance.getEntriesByName(arguments[0]); return e && performance.timeOrigin + e.startTime";
      return (await until(mark, () => app.script<number>(body, mark))) - app.process.started;
    }
    for (let round = 0; round < ROUNDS; round++) {
      stock.push(await time("first-contentful-paint", "examples/empty", "--stock"));
      tuned.push(await time("first-contentful-paint", "examples/empty"));
      telos.push(await time("plan drawn", "telos-desktop"));
    }
  });
  const against = (times: number[]) => {
    const [base, ours] = [percentile(times, 50), percentile(telos, 50)];
    return `${(ours / base).toFixed(2)}x: ${ms(ours)} against ${ms(base)}`;
  };
  return [
    ["Launch to a drawn plan, against an empty Tauri window", against(stock), "1.3x"],
    ["The same, against one with Telos's graphics settings", against(tuned), ""],
  ];
}
