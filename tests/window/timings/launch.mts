// From the start of the process to a drawn plan, against the first paint of an empty Tauri window.

import { setTimeout as sleep } from "node:timers/promises";
import { until, withApp } from "../app.mts";
import { example } from "../libraries.mts";
import { ms, percentile, type Row } from "../measure.mts";

const ROUNDS = 15;

export default async function (): Promise<Row[]> {
  const [options, empty, telos] = [example("engineering"), [] as number[], [] as number[]];
  await withApp({ ...options, timed: true }, async (app) => {
    async function time(program: string, mark: string) {
      await app.start(options.open, program);
      // Asking the page while it loads would slow it down.
      await sleep(1000);
      const body =
        "const [e] = performance.getEntriesByName(arguments[0]); return e && performance.timeOrigin + e.startTime";
      return (await until(mark, () => app.script<number>(body, mark))) - app.process.started;
    }
    for (let round = 0; round < ROUNDS; round++) {
      empty.push(await time("examples/empty", "first-contentful-paint"));
      telos.push(await time("telos-desktop", "plan drawn"));
    }
  });
  const [base, ours] = [percentile(empty, 50), percentile(telos, 50)];
  return [["Launch to a drawn plan", `${(ours / base).toFixed(2)}x: ${ms(ours)} against ${ms(base)}`, "1.3x"]];
}
