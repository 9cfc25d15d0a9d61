// However the window ends, and whatever it is doing then, no command outlives it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { type App, until, withApp } from "./app.mts";
import { library } from "./libraries.mts";
import { isRunning } from "./measure.mts";
import { runIs, runLive } from "./runs-fixtures.mts";

/** It has a child, and both ignore a polite request to end. */
const stubborn = `["sh", "-c", "echo >> tries; trap '' TERM; sleep 100 & echo $$ $! > new; mv new pids; wait"]`;

const making = ({ action = "", rest = "" }) =>
  library(`[facts]
made = false
[actions.make]
effects = ["made"]
${action}
[goals.g]
wants = ["made"]
${rest}
`);

const byKeys = (app: App) => app.press("Ctrl+q").catch(() => undefined);

async function commandAndChild(app: App) {
  const pids = (await until("the command", () => app.read("pids"))).trim().split(" ").map(Number);
  assert.ok(pids.every(isRunning));
  return pids;
}

/** Waits for the command, quits, and checks that no process is left. */
async function endsAll(app: App, quit: (app: App) => unknown) {
  const pids = await commandAndChild(app);
  const { pid } = app.process;
  await quit(app);
  await until("the window's process to end", () => !isRunning(pid));
  await until("the command and its child to end", () => !pids.some(isRunning));
}

async function isInDoubt(app: App) {
  app.telos("verify", "library.toml");
  await app.driver.quit().catch(() => undefined);
  await app.launch(["library.toml"]);
  await app.command("New run: live");
  await app.button("Run live");
  await app.find("dialog [role=alert]", "outcome isn't known");
  await app.button("Cancel");
  await app.click("[data-tab=runs]");
  await app.find("[data-question=in_doubt]", "make");
  await app.button("It happened");
  await runIs(app, 1, "satisfied");
  assert.equal(app.read("tries"), "\n");
}

const ways: Record<string, (app: App) => unknown> = {
  quitting: byKeys,
  "quitting with calls unanswered": async (app) => {
    const calls = `const { invoke } = __TAURI_INTERNALS__;
      for (let call = 0; call < 200; call++) invoke("list_runs");
      invoke("quit")`;
    await app.script(calls).catch(() => undefined);
  },
  "a request from the system to end": (app) => process.kill(app.process.pid, "SIGTERM"),
};

for (const [way, quit] of Object.entries(ways)) {
  test(`${way} ends a step's command and its children, and leaves the step in doubt`, () =>
    withApp(making({ action: `run = ${stubborn}` }), async (app) => {
      await runLive(app);
      await app.find("[data-moment]", "make started");
      await endsAll(app, quit);
      await isInDoubt(app);
    }));
}

test("a page that is loaded again ends a step's command, and leaves its run to be resumed", () =>
  withApp(making({ action: `run = ${stubborn}` }), async (app) => {
    await runLive(app);
    const pids = await commandAndChild(app);
    await app.driver.call("POST", "/refresh");
    await until("the command and its child to end", () => !pids.some(isRunning));
    await isInDoubt(app);
  }));

test("quitting ends a sensor and its children", () =>
  withApp(making({ rest: `[facts.up]\ntype = "bool"\nsense = ${stubborn}\ntimeout = 90` }), async (app) => {
    app.telos("trust", "library.toml", "--yes");
    await app.command("Read the sensors");
    await endsAll(app, byKeys);
  }));

test("quitting ends a critic and its children", () =>
  withApp(making({ rest: `[[critics]]\nname = "slow"\nrun = ${stubborn}\ntimeout = 90` }), async (app) => {
    await app.verdict();
    app.telos("trust", "library.toml", "--yes");
    await app.command("Plan again");
    await endsAll(app, byKeys);
  }));
