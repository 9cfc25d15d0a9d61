// Replaying runs in the window.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { type App, until, withApp } from "./app.mts";
import { library } from "./libraries.mts";
import { release, runIs, runToTheEnd, shows } from "./runs-fixtures.mts";

/** Presses Tab until the focus is on a match. */
async function tabTo(app: App, css: string, text = "") {
  await app.find(css, text);
  const there =
    "const e = document.activeElement; return e.matches(arguments[0]) && e.textContent.includes(arguments[1])";
  for (let presses = 0; !(await app.script(there, css, text)); presses++) {
    assert.ok(presses < 80, `Tab never reaches ${css}`);
    await app.press("Tab");
  }
}

/** Presses a key that moves the replay, and waits until it has moved. */
async function move(app: App, key: string) {
  const event = async () => (await app.texts("[data-event]", "data-event"))[0];
  const before = await event();
  await app.press(key);
  await until("another event", async () => (await event()) !== before);
}

async function moveUntil(app: App, key: string, title: string) {
  while (!(await app.texts(".event-title"))[0]?.includes(title)) await move(app, key);
}

/** Takes the name that is offered. */
async function save(app: App, name: string): Promise<string> {
  await tabTo(app, "dialog [type=submit]");
  await app.press("Enter");
  await app.find("dialog label", "Save as");
  await app.press("Enter");
  await app.gone("dialog");
  return until(name, () => app.read(name));
}

test("journey, by keyboard alone: replay, fork, compare, recheck and export", () =>
  withApp({ files: release.files }, async (app) => {
    runToTheEnd(app);
    await app.command("Open by path");
    await app.find("dialog input");
    await app.type("library.toml\n");
    await app.verdict();
    await app.press("Ctrl+4");
    await shows(app, "[data-then=published]", ["true"]);
    await move(app, "Home");
    await shows(app, "[data-then=published]", ["false"]);
    await moveUntil(app, ".", "scan succeeded");
    await shows(app, "[data-then=warnings]", ["0 → 1"]);
    await shows(app, "[data-view=runs] .node[data-state=done] .label", ["build", "scan"]);

    await tabTo(app, "[aria-label='Filter the facts of that moment']");
    await app.type("warn");
    await shows(app, "[data-then]", ["0 → 1"]);
    await app.press("Tab", "Down");
    await shows(app, ".fact-history code", ["1 → 0", "0 → 1", "0"]);
    await app.find(".fact-history button", "fix succeeded");
    assert.deepEqual(await app.accessibilityFaults(), []);

    await app.command("Fork the run");
    await app.find("[aria-label='Effect 1']");
    await app.type("warnings = 0\n");
    await runIs(app, 2, "satisfied");
    await app.find(".compare-row[data-differs=true]", "fix");
    await app.find(".compare-row[data-differs=true]", "steps done≠43");
    assert.deepEqual(await app.accessibilityFaults(), []);
    assert.equal(app.read("builds"), "\n", "a fork runs no command");

    await tabTo(app, "[aria-label='All runs']");
    await app.press("Down");
    await runIs(app, 1, "satisfied");
    await app.command("Recheck the run");
    await app.find(".notice", "would go the same way");
    app.write("library.toml", app.read("library.toml").replace("cost = 3", "cost = 0.5"));
    await app.find("[data-divergence]", "publish");
    await app.command("Replay: show the library");
    await app.find("[data-view=runs] pre", "cost = 3");

    await app.command("Export the run");
    const file = await save(app, "run-1.json");
    assert.ok(file.includes("mirror") && !file.includes("hunter2") && !file.includes("compiled 12"));
    await app.command("Export the run");
    await app.find("dialog [type=radio]");
    await app.press("Down", "Tab", "Space");
    const page = await save(app, "run-1.html");
    assert.ok(page.includes("compiled 12") && !page.includes("hunter2"));

    app.write("elsewhere/run.json", file);
    await app.launch(["elsewhere/run.json"]);
    await app.press("Ctrl+4");
    await app.find("[data-run='1']", "imported · 4 steps");
    await shows(app, "[data-then=published]", ["true"]);
    assert.ok(!existsSync(app.path("elsewhere/builds")));
  }));

const markup = `<img src=x onerror="document.title='run'"> & 'quoted'`;
const loud = library(`[facts]
said = { type = "text" }
done = false
[actions.say]
effects = ["done"]
run = ["printf", "%s", ${JSON.stringify(`${markup}\u001b[31m\u202e`)}]
capture = "said"
[goals.g]
wants = ["done"]
`);

test("output with markup and control characters is shown as text, and the World pane leads to a fact's history", () =>
  withApp(loud, async (app) => {
    app.telos("trust", "library.toml", "--yes");
    app.telos("run", "library.toml", "--live");
    await app.click("[data-tab=runs]");
    await app.click("[data-moment]", "say succeeded");
    await shows(app, ".command-output", [`${markup}␛[31m\\u{202e}`]);
    await app.find("[data-then=said]", "<img");

    await app.click("[data-tab=plan]");
    await app.click("[data-fact=said] .name");
    await app.button("Show the history of said");
    await app.find("dialog .fact-history li", "by run 1");
    assert.equal(await app.script("return document.images.length"), 0);
  }));

const gauges = library(`objects.gauge = ${JSON.stringify(Array.from({ length: 300 }, (_, index) => `g${index}`))}
facts = { done = false, reading = { of = ["gauge"], start = 0 } }
actions.go.effects = "done"
goals.g.wants = "done"
`);

test("scrolling the world of a moment reaches every fact", () =>
  withApp(gauges, async (app) => {
    app.telos("run", "library.toml");
    await app.click("[data-tab=runs]");
    await app.find("[data-then=done]");
    await until("the last fact", async () => {
      await app.script(`document.querySelector("[aria-label='Facts of that moment']").scrollTop = 1e6`);
      return (await app.texts("[data-then='reading(g299)']")).length;
    });
  }));
