// Playing a plan: the parts of the view keep up with it, and a large graph is painted right.

import assert from "node:assert/strict";
import { test } from "node:test";
import { type App, until, withApp } from "./app.mts";
import { chain, seeded } from "./libraries.mts";

test("the inspector and the facts follow a playing plan, and all agree once it is paused or over", () =>
  withApp(chain(40), async (app) => {
    await app.verdict();
    await app.button("Play");
    await app.find("section[aria-label='Step 2'] .subject");
    await app.find("[data-fact=done_0] .played", "true");
    assert.deepEqual(await app.texts("[data-fact=done_0] .switch, .inspector select"), []);

    await app.button("Pause");
    await app.find("[aria-label=Play]");
    const [at] = await app.texts("[data-playhead]", "data-playhead");
    const [step] = await app.texts(`section[aria-label='Step ${at}'] .subject`);
    await app.find(`[data-step=${step}][data-state=active]`);

    await app.choose("[aria-label=Speed]", "16");
    await app.button("Play");
    await app.find(".position", "Goal reached");
    await app.find("[aria-label=Play]");
    await app.find(".inspector select");

    await app.click("[data-fact=done_0] .played");
    await app.find("[data-fact=done_0] .switch");
  }));

/** The pictures of the tiles by their places, once none has changed for some frames. */
async function tiles(app: App) {
  const read = () =>
    app.script<Record<string, string>>(`return (async () => {
      for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
      const all = [...document.querySelectorAll(".tiles canvas")];
      return Object.fromEntries(all.map((tile) => [tile.style.left + tile.style.top, tile.toDataURL()]));
    })()`);
  return until("the tiles to settle", async () => {
    const [first, second] = [await read(), await read()];
    return differing(first, second).length === 0 ? first : null;
  });
}

const differing = (a: Record<string, string>, b: Record<string, string>) =>
  Object.keys({ ...a, ...b }).filter((place) => a[place] !== b[place]);

test("a large graph that has been stepped through looks as if it were painted afresh", () =>
  withApp(chain(450, 4), async (app) => {
    await app.verdict();
    await app.theme("light");
    let before = await tiles(app);
    for (const [keys, at] of [
      [".", 1],
      [".....", 6],
      [",,", 4],
    ] as const) {
      await app.press(...keys.split(""));
      await app.find(`[data-playhead="${at}"]`);
      const stepped = await tiles(app);
      assert.notDeepEqual(differing(before, stepped), []);
      await app.theme("dark");
      assert.notDeepEqual(differing(stepped, await tiles(app)), []);
      await app.theme("light");
      before = await tiles(app);
      assert.deepEqual(differing(stepped, before), []);
    }
  }));

test("a step stays in view though the camera had set off for another", () =>
  withApp(chain(300), async (app) => {
    await app.verdict();
    // All at once, so that no glide has begun before the next key.
    const press = (keys: string) =>
      app.script(`return new Promise((done) => setTimeout(() => {
        for (const key of "${keys}") dispatchEvent(new KeyboardEvent("keydown", { key }));
        setTimeout(done, 400);
      }))`);
    const isInView = `const [step, all] = ["[data-step][data-state=active]", ".surface"]
      .map((css) => document.querySelector(css)?.getBoundingClientRect());
      return step?.width > 0 && step.left >= all.left && step.right <= all.right && step.top >= all.top && step.bottom <= all.bottom`;
    for (let at = 14; at <= 98; at += 14) {
      await press(".".repeat(14));
      await press(".".repeat(20) + ",".repeat(20));
      await app.find(`[data-playhead="${at}"]`);
      await until(`step ${at} to be in view`, () => app.script(isInView), 5);
    }
  }));

interface Sight {
  /** Of the drawing, in its own units. */
  view: DOMRect;
  nodes: { step: string | null; mark: string; state: string | null; box: DOMRect }[];
  labels: { fact: string; state: string | null }[];
  pulses: number;
  facts: { fact: string; played: string | null }[];
}

/** What is on show, once the camera is still. */
const look = (app: App) =>
  app.script<Sight>(`return (async () => {
    const scene = document.querySelector(".scene");
    for (let last, still = 0; still < 3; last = scene.style.transform) {
      await new Promise(requestAnimationFrame);
      still = last === scene.style.transform ? still + 1 : 0;
    }
    const { a: zoom, e, f } = new DOMMatrix(scene.style.transform);
    const { clientWidth, clientHeight } = scene.parentElement;
    const shown = (css) => [...document.querySelectorAll(css)].filter((it) => it.checkVisibility());
    const boxOf = ({ style, offsetWidth, offsetHeight }, { e, f } = new DOMMatrix(style.transform)) =>
      new DOMRect(e, f, offsetWidth, offsetHeight).toJSON();
    return {
      view: new DOMRect(-e / zoom, -f / zoom, clientWidth / zoom, clientHeight / zoom).toJSON(),
      nodes: shown(".node").map((it) => ({
        step: it.dataset.step ?? null, mark: it.firstChild.textContent, state: it.dataset.state ?? null, box: boxOf(it),
      })),
      labels: shown(".edge-label").map((it) => ({ fact: it.textContent, state: it.dataset.state ?? null })),
      pulses: shown(".pulse").length,
      facts: shown("[data-fact^=done_]").map((it) => ({
        fact: it.dataset.fact, played: it.querySelector(".played")?.textContent ?? null,
      })),
    };
  })()`);

test("after any steps, jumps and pans, the graph and the facts show just what the playhead has passed", () =>
  withApp(chain(120, 3), async (app) => {
    await app.verdict();
    const [random, end] = [seeded(7), 121];
    const sights: [number, Sight][] = [];
    for (let at = 0; sights.length < 30;) {
      const key = [".", ".", ".", ".", ".", ",", ",", "Home", "End"][random(9)] ?? "";
      const times = 1 + random(9);
      await app.press(...Array(times).fill(key));
      at = { ".": Math.min(end, at + times), ",": Math.max(0, at - times), Home: 0, End: end }[key] ?? NaN;
      await app.find(`[data-playhead="${at}"]`);
      sights.push([at, await look(app)]);
      const wheel = { deltaX: random(600) - 300, deltaY: random(1200) - 600 };
      await app.script(
        `document.querySelector(".surface").dispatchEvent(new WheelEvent("wheel", arguments[0]))`,
        wheel,
      );
      sights.push([at, await look(app)]);
    }
    await app.click("[aria-label=Fit]");
    const { nodes: all } = await look(app);
    assert.equal(all.length, end);
    assert.ok(sights.some(([, { pulses }]) => pulses > 0));
    const numbers = new Map(all.map(({ step, mark }) => [step?.replace("task", "done"), Number(mark)]));

    for (const [at, { view, nodes, labels, pulses, facts }] of sights) {
      const stateOf = (number = NaN) => (number < at ? "done" : number === at ? "active" : null);
      const inView = ({ box }: Sight["nodes"][number]) =>
        box.right > view.left && box.left < view.right && box.bottom > view.top && box.top < view.bottom;
      const marks = (some: Sight["nodes"]) => new Set(some.filter(inView).map(({ mark }) => mark));
      assert.deepEqual(marks(nodes), marks(all));
      for (const { step, mark, state } of nodes)
        assert.equal(state, step ? stateOf(Number(mark)) : at === end ? "done" : null, `${step} at ${at}`);
      for (const { fact, state } of labels) assert.equal(state, stateOf(numbers.get(fact)), `${fact} at ${at}`);
      assert.equal(pulses, labels.filter(({ state }) => state === "active").length);
      const words = { done: "true", active: "false → true", ahead: null };
      for (const { fact, played } of facts) assert.equal(played, words[stateOf(numbers.get(fact)) ?? "ahead"], fact);
    }
  }));
