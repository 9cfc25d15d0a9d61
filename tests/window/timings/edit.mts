// From a click on a fact to the first new plan, with the durable write. TELOS_LIBRARIES names files to use, with
// spaces between; by default it is a generated library of 500 actions.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { withApp } from "../app.mts";
import { library, workflow } from "../libraries.mts";
import { latency, type Row, spread } from "../measure.mts";

const EDITS = 30;
const revision = `document.querySelector("[data-planned]")?.dataset.planned`;

export default async function (): Promise<Row[]> {
  const given = process.env.TELOS_LIBRARIES?.trim().split(/\s+/);
  const libraries = given?.map((file) => [basename(file), library(readFileSync(file, "utf8"))] as const);
  const rows: Row[] = [];
  for (const [name, options] of libraries ?? [["500 actions", workflow(500)] as const]) {
    const times: number[] = [];
    await withApp({ ...options, timed: true }, async (app) => {
      await app.verdict();
      for (let edit = 0; edit < EDITS / 2; edit++) {
        // These are the facts that the plan rests on, so turning one off breaks it. Undo then turns it on again.
        await sleep(300);
        const facts = (await app.texts("[data-fact]:has([aria-checked=true])", "data-fact")).slice(0, 6);
        const click = () => app.pointAndClick(`[data-fact="${facts[edit % facts.length]}"] .switch`);
        for (const act of [click, () => app.pointAndClick("button:enabled", "Undo")]) {
          times.push(await latency(app, act, `${revision} !== before`, revision));
          await app.verdict();
        }
      }
    });
    rows.push([`Fact edit to the first new plan, ${name}`, spread(times), "p95 50 ms"]);
  }
  return rows;
}
