// Playing a plan: the parts of the view keep up with it, and a large graph is painted right.

import assert from "node:assert/strict";
import { test } from "node:test";
import { type App, until, withApp } from "./app.mts";
import { chain } from "./libraries.mts";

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
