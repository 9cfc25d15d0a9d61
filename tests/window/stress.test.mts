// The window under hard use. `npm run stress` runs these for a minute each, and adds the two long tests at the end.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { type App, programs, project, until, withApp } from "./app.mts";
import { chain, endless, example, priced } from "./libraries.mts";
import { isRunning, memory, pageProcesses } from "./measure.mts";
import { wander } from "./wander.mts";

const full = process.env.TELOS_STRESS === "full";
const SECONDS = full ? 60 : 2;

/** Waits until the field, the plan and the file all have this price. */
async function settlesAt(app: App, price: number) {
  await app.find(".verdict:not([data-status=planning])", `cost ${price.toLocaleString("en")} `);
  await app.find(`[data-fact=price] input[title='${price}']`);
  assert.match(app.telos("facts", "get", "library.toml"), new RegExp(`price\\W+${price}\\b`));
}

test("after a key is held down on a number, the plan belongs to the last revision", () =>
  withApp(priced, async (app) => {
    await app.click("[data-fact=price] input");
    let price = 1;
    for (const end = Date.now() + SECONDS * 1000; Date.now() < end; price += 30) {
      await app.press(...Array<string>(30).fill("Up"));
    }
    await settlesAt(app, price);
    assert.deepEqual(
      await app.texts("[data-planned]", "data-planned"),
      await app.texts("[data-revision]", "data-revision"),
    );
  }));

test("a plan plays on while a script writes 100 facts a second", () => {
  const gauges = Array.from({ length: 10 }, (_, index) => `gauge_${index}`);
  const text = chain(40).files?.["library.toml"]?.replace(
    "[facts]",
    `[facts]\n${gauges.map((name) => `${name} = 0`).join("\n")}`,
  );
  return withApp({ files: { "library.toml": text ?? "" }, open: ["library.toml"] }, async (app) => {
    await app.choose("[aria-label=Speed]", full ? "0.5" : "16");
    await app.fill("#fact-filter", "gauge");
    await app.button("Play");
    for (let round = 1, start = Date.now(); round <= SECONDS * 10; round++) {
      const args = ["facts", "set", "library.toml", ...gauges.map((name) => `${name} = ${round}`)];
      await promisify(execFile)(join(programs, "telos"), args, {
        cwd: app.folder,
        env: app.env,
      });
      await sleep(Math.max(0, start + round * 100 - Date.now()));
    }
    await app.find(".position", "Goal reached");
    await app.find(`[data-fact=gauge_9] input[title='${SECONDS * 10}']`);
    assert.equal(await app.verdict(), "optimal");
  });
});

test("two windows on one workspace see each other's edits", () =>
  withApp(priced, (first) =>
    withApp({ open: [first.path("library.toml")] }, async (second) => {
      await first.fill("[data-fact=price] input", "7\n");
      await second.find(".verdict", "cost 7 ");
      await Promise.all([first.fill("[data-fact=noise] input", "5\n"), second.fill("[data-fact=price] input", "8\n")]);
      await settlesAt(first, 8);
      await second.find("[data-fact=noise] input[title='5']");
      await second.driver.quit();
      await first.fill("[data-fact=price] input", "9\n");
      await settlesAt(first, 9);
    }),
  ));

test("a library that is half written, renamed or deleted leaves the last plan, marked stale, and loses no edit", () =>
  withApp(priced, async (app) => {
    const text = app.read("library.toml");
    const harms = [
      () => app.write("library.toml", text.slice(0, text.indexOf('"paid"') + 3)),
      () => renameSync(app.path("library.toml"), app.path("elsewhere.toml")),
      () => rmSync(app.path("library.toml")),
    ];
    await app.plan("pay");
    for (const [index, harm] of harms.entries()) {
      harm();
      await app.find(".verdict", "stale");
      await app.find("[role=alert]", "library.toml");
      await app.fill("[data-fact=price] input", `${index + 2}\n`);
      await app.find(".verdict", `cost ${index + 2} `);
      app.write("library.toml", text);
      await app.gone("[role=alert]");
      await settlesAt(app, index + 2);
    }
  }));

test("a search stops at its memory limit, and quitting during one ends the process and keeps the world", () =>
  withApp(endless, async (app) => {
    await app.choose("[aria-label='Time limit']", "600");
    await app.choose("[aria-label='Memory limit']", "16");
    await app.click("[data-fact=endless] .switch");
    await until("the limit", async () => (await app.verdict()) === "limit", 120);
    await app.find("[aria-label=Plan]", "memory");

    await app.choose("[aria-label='Memory limit']", "");
    await app.find(".verdict button", "Cancel");
    const { pid } = app.process;
    await app.press("Ctrl+q").catch(() => undefined);
    await until("the process to end", () => !isRunning(pid));
    assert.match(app.telos("facts", "get", "library.toml"), /endless\W+true/);
    app.telos("verify", "library.toml");
  }));

test("settings that are still on their way when a workspace closes end with it", () =>
  withApp(priced, async (app) => {
    await app.verdict();
    await app.script(`const limit = document.querySelector("[aria-label='Time limit']");
      for (let turn = 0; turn < 50; turn++) {
        limit.selectedIndex = 1 + (turn % 2);
        limit.dispatchEvent(new Event("change", { bubbles: true }));
      }
      document.querySelector("[aria-label^=Close]").click()`);
    await app.click("button", "library.toml");
    await app.verdict();
    assert.equal(await app.script(`return document.querySelector("[aria-label='Time limit']").value`), "");
    assert.deepEqual(await app.texts("[role=alert]"), []);
  }));

test("a command that has lapsed while the palette was open does nothing", () =>
  withApp(priced, async (app) => {
    await app.verdict();
    await app.script(`setTimeout(() => {
      document.querySelector("[aria-label^=Close]").click();
      dispatchEvent(new KeyboardEvent("keydown", { key: "k", ctrlKey: true }));
    })`);
    await app.find("[data-example]");
    await app.fill(".palette input", "cancel");
    await app.click(".palette li", "Cancel the search");
    await app.click("button", "library.toml");
    await app.verdict();
    assert.deepEqual(await app.texts("[role=alert]"), []);
  }));

test("a page that is loaded again shows the same workspace, and can edit it", () =>
  withApp(priced, async (app) => {
    await app.fill("[data-fact=price] input", "7\n");
    await settlesAt(app, 7);
    await app.press("Ctrl+2");
    await app.click(".cm-content");
    await app.press("Ctrl+End");
    await app.type("# unsaved");
    await app.find(".verdict", "draft");
    await app.command("Go to the form");
    await app.driver.call("POST", "/refresh");
    await app.find(".verdict", "draft");
    await app.press("Ctrl+2");
    await app.find(".cm-content", "# unsaved");
    await app.press("Ctrl+1");
    await settlesAt(app, 7);
    await app.fill("[data-fact=price] input", "8\n");
    await settlesAt(app, 8);
  }));

// WebDriver ends with the page, so a critic tells when the library is planned again.
test("a page whose process is killed comes back", () => {
  const critic = `[[critics]]\nname = "count"\nrun = ["sh", "-c", "echo >> reviews"]\n`;
  return withApp(
    {
      ...priced,
      files: { "library.toml": `${priced.files?.["library.toml"]}${critic}` },
    },
    async (app) => {
      await app.verdict();
      app.telos("trust", "library.toml", "--yes");
      await app.command("Plan again");
      await until("the critic", () => app.read("reviews"));
      await app.verdict();
      const [before, { pid }] = [app.read("reviews"), app.process];
      pageProcesses(app).forEach((page) => process.kill(page, "SIGKILL"));
      await until("a new plan", () => app.read("reviews") !== before);
      assert.ok(isRunning(pid));
    },
  );
});

test("a page that is never idle still frees what it has long held", () =>
  withApp(priced, async (app) => {
    await app.verdict();
    // What outlives one collection, as shown by the end of something brief, is freed only by a full one.
    await app.script(`
      const ends = new FinalizationRegistry((tell) => tell());
      const end = (thing) => new Promise((tell) => ends.register(thing, tell));
      const churn = () => ((window.litter = Array.from({ length: 4000 }, () => ({}))), requestAnimationFrame(churn));
      churn();
      window.held = [{}];
      const outlive = () => end({}).then(() => end({})).then(() => new Promise((done) => setTimeout(done, 10_000)));
      outlive().then(() => end(window.held.pop())).then(() => (window.freed = true));`);
    await until("a full collection", () => app.script("return window.freed"), 90);
  }));

if (full) {
  for (const [index, id] of readdirSync(join(project, "examples")).entries()) {
    test(`a thousand moves at random, from the ${id} example, meet no fault`, () =>
      withApp(example(id), async (app) => {
        await app.verdict();
        for (let round = 0; round < 5; round++) {
          const { faults, trail } = await wander(app, 104_729 * (5 * index + round), 200);
          assert.deepEqual(faults, [], `${faults.join("\n")}\nafter: ${trail.join(" | ")}`);
        }
      }));
  }

  test("memory levels off over 10,000 edits", (t) =>
    withApp(priced, async (app) => {
      await app.click("[data-fact=price] input");
      const sizes: number[] = [];
      for (let hundreds = 1; hundreds <= 100; hundreds++) {
        // Each edit waits for its plan, so that none is merged with the next.
        await app.script(`return (async () => {
          const planned = () => document.querySelector("[data-planned]").dataset.planned;
          for (let edit = 0; edit < 100; edit++) {
            const before = planned();
            document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp", bubbles: true }));
            while (planned() === before) await new Promise((resolve) => setTimeout(resolve, 1));
          }
        })()`);
        if (hundreds % 10 !== 0) continue;
        // WebKit trims its cache of line breaks after ten quiet seconds.
        await sleep(12_000);
        sizes.push(Math.round(memory(app)));
      }
      await settlesAt(app, 10_001);
      t.diagnostic(`MB after each 1,000 edits: ${sizes.join(", ")}`);
      assert.ok(Math.min(...sizes.slice(-3)) < 1.1 * Math.max(...sizes.slice(2, 5)), sizes.join());
      assert.ok(Math.min(...sizes.slice(-2)) < 1.02 * Math.max(...sizes.slice(5, 7)), sizes.join());
    }));
}
