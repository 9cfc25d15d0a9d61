// Libraries for the window's tests, screenshots and benchmark.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Options, project } from "./app.mts";

/** Gives a function that draws whole numbers from 0 up to its argument. */
export const seeded = (seed: number) => (below: number) => (seed = (seed * 48271) % 2147483647) % below;

/** Options that open one library. */
export const library = (text: string): Options => ({ files: { "library.toml": text }, open: ["library.toml"] });

/** Options that open a copy of a bundled example. */
export function example(id: string): Options {
  const folder = join(project, "examples", id);
  const names = readdirSync(folder).filter((name) => /\.(toml|pddl)$/.test(name));
  const main = names.length === 1 || names.every((name) => name.endsWith(".pddl")) ? names.sort() : [`${id}.toml`];
  return {
    files: Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "utf8")])),
    open: main,
  };
}

/**
 * A library whose only plan has `steps` steps, in `lanes` strands that now and then depend on each other.
 * With `detour` set, its first step gives way to a dearer one.
 */
export function chain(steps: number, lanes = Math.ceil(Math.sqrt(steps) / 3)): Options {
  const all = Array.from({ length: steps }, (_, index) => index);
  const done = (indexes: number[]) => indexes.filter((index) => index >= 0).map((index) => `"done_${index}"`);
  const action = (index: number) => {
    const needs =
      index === 0
        ? ['"not detour"']
        : done(index % 7 === 3 && lanes > 1 ? [index - lanes, index - lanes - 1] : [index - lanes]);
    return `[actions.task_${index}]\nneeds = [${needs.join()}]\neffects = ["done_${index}"]\ncost = ${1 + (index % 3)}\n`;
  };
  return library(`name = "${steps} steps"
[facts]
detour = false
${all.map((index) => `done_${index} = false`).join("\n")}
${all.map(action).join("")}
[actions.long_way]
needs = ["detour"]
effects = ["done_0"]
cost = 9
[goals.finish]
wants = [${done(all.slice(-lanes)).join()}]
`);
}

/** One step that costs whatever `price` is, so that a plan shows which world it was made for. */
export const priced = library(`
[facts]
price = 1
noise = 0
paid = false
[actions.pay]
effects = ["paid"]
cost = "price"
[goals.settle]
wants = ["paid"]
`);

/** A search that never ends by itself once `endless` is set: no two cubes add up to a third. */
export const endless = library(
  `
[facts]
endless = false
x = 1
y = 1
z = 1
won = false
[actions.give_up]
needs = ["not endless"]
effects = ["won"]
${["x", "y", "z"].map((name) => `[actions.raise_${name}]\nneeds = ["endless"]\neffects = ["${name} += 1"]`).join("\n")}
[actions.refute_fermat]
needs = ["x * x * x + y * y * y == z * z * z"]
effects = ["won"]
[goals.win]
wants = ["won"]
`.trim(),
);

/** A round trip through `towns` towns: a first plan is quick, better ones follow, and a proof is out of reach. */
export function tour(towns: number): Options {
  const names = Array.from({ length: towns }, (_, index) => `town_${index}`);
  const place = (index: number) =>
    [(index * index * 37) % 101, (index * index * index * 53 + index * 11) % 97] as const;
  const km = (a: number, b: number) => 1 + Math.round(Math.hypot(place(a)[0] - place(b)[0], place(a)[1] - place(b)[1]));
  const roads = names.flatMap((from, a) => names.map((to, b) => `km(${from}, ${to}) = ${km(a, b)}`));
  return library(`name = "Tour"
[objects]
town = ${JSON.stringify(names)}
[facts]
at = { type = "town", start = "town_0" }
seen = { of = ["town"], start = false }
km = { of = ["town", "town"], type = "number" }
[worlds.default]
set = ${JSON.stringify(roads)}
[actions.drive]
params = ["from: town", "to: town"]
needs = ["at == from", "from != to"]
effects = ["at = to", "seen(to)"]
cost = "km(from, to)"
[goals.see_all]
wants = ["all(t: town, seen(t))"]
`);
}

/** Stages of results, each of which several actions can make from those of the stage before. Seeded. */
export function workflow(actions: number): Options {
  const random = seeded(1);
  const width = Math.max(2, Math.round(Math.sqrt(actions) * 0.9));
  const stages = Math.ceil(actions / width / 3);
  const stage = (at: number) => Array.from({ length: width }, (_, index) => `result_${at}_${index}`);
  const facts = Array.from({ length: stages + 1 }, (_, at) => stage(at).map((name) => `${name} = ${at === 0}`));
  const action = (_: unknown, index: number) => {
    const at = Math.floor(index / width / 3);
    const needs = new Set([0, 1].map(() => stage(at)[random(width)]));
    return `[actions.task_${index}]\nneeds = ${JSON.stringify([...needs])}\neffects = "${stage(at + 1)[index % width]}"\ncost = ${1 + random(9)}`;
  };
  const goal = `[goals.finish]\nwants = ${JSON.stringify(stage(stages).slice(0, 4))}`;
  return library(["[facts]", ...facts.flat(), ...Array.from({ length: actions }, action), goal].join("\n"));
}
