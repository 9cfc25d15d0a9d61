// Starting runs in the window, and answering them.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { type App, programs, until, withApp } from "./app.mts";
import { library } from "./libraries.mts";
import { release, runIs, runLive, shows } from "./runs-fixtures.mts";

interface Report {
  status: string;
  steps: { action: string }[];
}

const report = (app: App, run: number) =>
  JSON.parse(app.telos("runs", "library.toml", "--show", String(run), "--json")) as Report;
const taken = (app: App, run: number) => report(app, run).steps.map(({ action }) => action);

test("journey: a run with a surprise, a failure and an approval, simulated and then live", () =>
  withApp({ files: release.files }, async (app) => {
    await app.command("Open by path");
    await app.fill("dialog input", "library.toml\n");
    await app.button("Run…");
    await app.button("Add a surprise");
    await app.choose("[aria-label='Surprise 1: action']", "scan");
    await app.fill("[aria-label='Surprise 1: effect']", "warning = 2\n");
    await app.find("dialog [role=alert]", "warning");
    await app.fill("[aria-label='Surprise 1: effect']", "warnings = 2");
    await app.button("Add a failure");
    await app.choose("[aria-label='Failure 2: action']", "mirror");
    assert.deepEqual(await app.accessibilityFaults(), []);
    await app.button("Simulate");
    await app.find("[data-question=approval]", "simulation");
    await app.button("Approve");
    await runIs(app, 1, "satisfied");
    assert.deepEqual(taken(app, 1), ["build", "scan", "fix", "publish"]);
    assert.ok(!existsSync(app.path("builds")));

    await app.button("New run");
    await app.click("dialog label", "Live");
    await app.button("Run live");
    await app.find("dialog .command-line", "echo the mirror is down");
    assert.deepEqual(await app.accessibilityFaults(), []);
    assert.ok(!existsSync(app.path("builds")));
    await app.button("Trust");
    await runIs(app, 2, "waiting");
    await shows(app, "[data-question=approval] .command-line", ["touch v1.4"]);
    await shows(app, "[data-tab=runs] .badge", ["1"]);

    await app.button("Failures");
    await app.click("[data-moment]", "mirror failed");
    await app.find(".command-output", "the mirror is down");
    await app.button("Failures");
    await app.button("Steps");
    await app.click("[data-moment]", "scan succeeded, not as declared");
    await shows(app, ".step-effects [data-differs=true] td", ["warnings", "–", "≠ 1"]);
    await app.find("[data-event] code", 'scanner = "4.2"');
    assert.deepEqual(await app.accessibilityFaults(), []);

    assert.ok(!existsSync(app.path("v1.4")));
    await app.button("Approve");
    await runIs(app, 2, "satisfied");
    assert.deepEqual(taken(app, 2), ["build", "scan", "fix", "publish"]);
    assert.ok(existsSync(app.path("v1.4")));
    await app.button("Plan");
    await app.find("[data-fact=published] [aria-checked=true]");
  }));

const inspection = library(`[facts]
open = false
inspected = false
cracks = 0
[actions.inspect]
needs = ["open"]
effects = ["inspected"]
[actions.patch]
effects = ["cracks = 0"]
[actions.weld]
effects = ["cracks = 0"]
cost = 2
[goals.sound]
wants = ["inspected", "cracks == 0"]
`);

test("a blocked run goes on after an edit, and a person ticks off, rejects, cancels and resumes", () =>
  withApp(inspection, async (app) => {
    await runLive(app);
    await app.find("[data-reason]", "open");
    await runIs(app, 1, "blocked");
    await app.button("Plan");
    await app.click("[data-fact=open] .switch");
    await app.click("[data-tab=runs]");
    await app.button("Done, with findings…");
    await app.fill("[aria-label='Effect 1']", "cracks = 2\n");
    await app.find("[data-question=manual]", "patch");
    await app.button("Reject…");
    await app.fill("dialog input", "too deep\n");
    await app.find("[data-question=manual]", "weld");
    await app.button("Cancel run");
    await runIs(app, 1, "cancelled");
    await app.button("Resume");
    await app.find("[data-question=manual]", "weld");
    await app.button("Done");
    await runIs(app, 1, "satisfied");
    assert.deepEqual(taken(app, 1), ["inspect", "weld"]);
  }));

const STEPS = process.env.TELOS_STRESS === "full" ? 600 : 20;
const gauges = Array.from({ length: 10 }, (_, index) => `gauge_${index}`);
const noisy = library(`[facts]
n = 0
${gauges.map((name) => `${name} = 0`).join("\n")}
[actions.add]
needs = ["n < ${STEPS}"]
effects = ["n += 1"]
run = ["sh", "-c", "echo {n} >> ledger; sleep 0.08"]
[goals.g]
wants = ["n == ${STEPS}"]
`);

test("a live run goes on, and is followed, while a script writes 100 facts a second", () =>
  withApp(noisy, async (app) => {
    await runLive(app);
    let [rounds, writing] = [0, true];
    const script = (async () => {
      for (const start = Date.now(); writing; await sleep(Math.max(0, start + rounds * 100 - Date.now()))) {
        const args = ["facts", "set", "library.toml", ...gauges.map((name) => `${name} += 1`)];
        await promisify(execFile)(join(programs, "telos"), args, { cwd: app.folder, env: app.env });
        rounds++;
      }
    })();
    try {
      await until("the run to end", async () => (await app.texts("[data-run-status=satisfied]")).length, 30 + STEPS);
      await app.find(`[data-then=n][title="${STEPS}"]`);
    } finally {
      writing = false;
      await script;
    }
    assert.equal(app.read("ledger"), Array.from({ length: STEPS }, (_, n) => `${n}\n`).join(""));
    assert.match(app.telos("facts", "get", "library.toml"), new RegExp(`gauge_9\\W+${rounds}\\b`));
    await app.button("Edits");
    await app.find("[data-moment=edit]", "gauge_0");
    app.telos("verify", "library.toml");
  }));
