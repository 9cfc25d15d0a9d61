// The Plan view and the World pane, from the first launch on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until, withApp } from "./app.mts";
import { chain, endless, example, library, tour } from "./libraries.mts";

test("open an example, play it, edit a fact, see the new plan, restart and find the edit", () =>
  withApp({}, async (app) => {
    await app.find("[data-example]");
    assert.deepEqual(await app.accessibilityFaults(), []);
    await app.click("[data-example=risk-report]");
    await app.plan("analyse", "assess", "report");
    assert.equal(await app.verdict(), "optimal");

    await app.button("Step forward");
    await app.find("[data-step=analyse][data-state=active]");
    assert.deepEqual(await app.texts("[data-step][data-state]", "data-step"), ["analyse"]);
    assert.deepEqual(await app.texts(".edge-label[data-state=active]"), ["analysed"]);
    await app.find("[data-fact=analysed] .played", "false → true");
    await app.button("Play");
    await app.find(".position", "Goal reached");
    await app.find("[data-fact=reported] .played", "true");

    await app.click("[data-fact=low_risk] .switch");
    await app.plan("analyse", "fast_track", "report");
    assert.deepEqual(await app.texts("[data-change=added]", "data-step"), ["fast_track"]);
    assert.deepEqual(await app.texts("[data-change=kept]", "data-step"), ["analyse", "report"]);
    assert.deepEqual(await app.texts("[data-replan] del"), ["assess"]);
    await app.find("[data-replan]", "Cost 5 → 2.5");
    assert.deepEqual(await app.accessibilityFaults(), []);

    await app.launch();
    await app.plan("analyse", "fast_track", "report");
    await app.find("[data-fact=low_risk][data-edited=true] [aria-checked=true]");
    await app.find("[data-fact=reported] [aria-checked=false]");

    await app.press("Ctrl+z");
    await app.plan("analyse", "assess", "report");
    await app.press("Ctrl+Shift+z");
    await app.plan("analyse", "fast_track", "report");
  }));

test("every bundled example opens in one click and shows an answer", () =>
  withApp({}, async (app) => {
    await app.find("[data-example]");
    const examples = await app.texts("[data-example]", "data-example");
    assert.ok(examples.length >= 6);
    for (const id of examples) {
      await app.click(`[data-example=${id}]`);
      assert.notEqual(await app.verdict(), "unread", id);
      await app.find("[data-graph], [data-refusal]");
      await app.button("Close, and go to Start");
    }
  }));

test("the terminal and another editor reach the open window, and a mistake gives its place", () =>
  withApp(example("risk-report"), async (app) => {
    await app.plan("analyse", "assess", "report");
    app.telos("facts", "set", "risk-report.toml", "analysed");
    await app.plan("assess", "report");
    const text = app.read("risk-report.toml");
    app.write("risk-report.toml", text.replace("[actions.assess]", "[actions.weigh]"));
    await app.plan("weigh", "report");
    await app.click("[data-fact=case_open] .switch");
    assert.equal(await until("no plan", async () => (await app.verdict()) === "unsolvable"), true);
    await app.find("[data-graph] .node", "case_open");

    app.write("wrong.toml", '[facts]\nlit = false\n[actions.light]\neffects = ["lot"]\n');
    await app.launch(["wrong.toml"]);
    await app.find("dialog", "wrong.toml:4:13");
  }));

test("numbers, names, dates, text, unknown and derived facts, worlds, budgets and the calendar", () =>
  withApp(example("delivery"), async (app) => {
    const set = async (fact: string, text: string) => {
      await app.fill("#fact-filter", fact);
      await app.fill(`[data-fact="${fact}"] input`, `${text}\n`);
    };
    await app.find("[data-step=request_permit]");
    await app.find(".inspector", "of 300");
    await app.find(".inspector", "always fuel >= 1");

    await set("days_allowed", "3");
    await app.find("[data-step=rush_permit][data-change=added]");
    await app.find("[data-replan]", "days_allowed 10 → 3");
    await set("days_allowed", "3,5");
    await app.find(".fact-error");
    await set("days_allowed", "10");
    await set("fuel", "8.25");
    await app.fill("#fact-filter", "range_left");
    await app.find("[data-fact=range_left] .derived", "7.25");
    await set("litres(shop, shop)", "1");
    await set("note", "Knock.");
    await app.fill("input[aria-label=Today]", "2030-03-01\n");
    await set("ordered_on", "2030-02-28");
    await app.gone("[data-step=confirm_order]");
    await app.fill("#fact-filter", "permit");
    await app.choose("[data-fact=permit] select", "");
    await app.find("[data-status=unsolvable]");
    await app.choose("[data-fact=permit] select", "absent");

    await app.button("Calendar");
    await app.find(".days[aria-label*='lands 2030-03-06']");
    await app.find(".days[aria-label*='deadline 2030-03-10']");
    assert.deepEqual(await app.accessibilityFaults(), []);
    const stored = app.telos("facts", "get", "delivery.toml");
    for (const value of ["8.25", "Knock.", "2030-02-28"]) assert.ok(stored.includes(value), stored);

    await app.click("[data-goal=deliver_books]");
    await app.find(".inspector", "van_at == depot (");
    await app.command("World: flood");
    await app.fill("#fact-filter", "bridge");
    await app.click("[data-fact=bridge_open] [aria-checked=false]");
    await app.find("[data-fact=bridge_open] [aria-checked=true]");
    assert.equal(app.telos("facts", "get", "delivery.toml"), stored);
  }));

test("goals compete, and the one of highest priority is planned", () =>
  withApp(example("game-character"), async (app) => {
    await app.find("[data-goal=repel_intruder][aria-pressed=true]");
    await app.fill("[data-fact=health] input", "20\n");
    await app.find("[data-goal=recover][aria-pressed=true]");
    await app.find("[data-step=eat]");
  }));

test("a world of 100,000 facts is listed, filtered and edited", () => {
  const cells = JSON.stringify(Array.from({ length: 320 }, (_, index) => `c${index}`));
  const text = `[objects]\ncell = ${cells}\n[facts]\nwall = { of = ["cell", "cell"], start = false }\nhidden = false
    [actions.hide]\nneeds = "wall(c319, c318)"\neffects = "hidden"\n[goals.safe]\nwants = "hidden"`;
  return withApp(library(text), async (app) => {
    await app.find(".fact-group", "102,400");
    const list = `const list = document.querySelector(".world [role=list]"), box = list.getBoundingClientRect();`;
    const covered = `${list} return [box.top + 2, box.bottom - 2].every((y) =>
      document.elementFromPoint(box.left + 30, y)?.closest(".list-item")?.querySelector("[data-fact]"))`;
    await app.script(`${list} list.scrollTop = list.scrollHeight / 2`);
    await until("facts from edge to edge, half way down", () => app.script(covered));
    await app.press("Ctrl+3", "Ctrl+1");
    await until("them again, after a visit to another view", () => app.script(covered));
    assert.ok((await app.texts("[data-fact]")).length < 100);
    await app.fill("#fact-filter", "c319 c318");
    await app.click("[data-fact='wall(c319, c318)'] .switch");
    await app.plan("hide");
  });
});

test("steps are taken by hand and finished by the planner, and another planner's plan shows where it breaks", () =>
  withApp(example("risk-report"), async (app) => {
    await app.button("By hand");
    await app.click("[data-move]", "fetch_market_data");
    await app.find("[data-taken]");
    await app.button("Finish");
    await app.find(".notice", "The goal is reached, at a cost of 5.1");
    assert.deepEqual(await app.texts("[data-taken]"), ["fetch_market_data", "analyse", "assess", "report"]);

    app.write("other.plan", "; from elsewhere\n0: (ANALYSE)\n1: (FAST_TRACK)\n2: (REPORT)\n");
    await app.command("Check a plan file");
    await app.fill("dialog input", "other.plan\n");
    await app.find("[data-broke]", "fast_track needs low_risk, but low_risk is false");
    assert.deepEqual(await app.accessibilityFaults(), []);
    await app.click("[data-fact=low_risk] .switch");
    await app.find(".notice", "The goal is reached, at a cost of 2.5");
  }));

test("the Search view shows the tree and a node's state, and follows a long search until it is cancelled", () =>
  withApp(example("greenhouse"), async (app) => {
    await app.button("Search");
    await app.click("[data-graph=search] [data-node='1']");
    await app.find("[data-view=search] .section", "State, against the start");
    await app.find(".plot circle");
    assert.deepEqual(await app.accessibilityFaults(), []);

    app.write("endless.toml", endless.files?.["library.toml"]?.replace("endless = false", "endless = true") ?? "");
    await app.launch(["endless.toml"]);
    await app.choose("[aria-label='Time limit']", "600");
    await app.button("Search");
    await app.find("[data-graph=search]");
    await app.find("[data-status=planning]");
    await app.click(".verdict button", "Cancel");
    assert.equal(await app.verdict(), "limit");
    await app.find("[data-graph=search]");
  }));

test("the first plan shows at once, and then its improvements and the lower bound", () =>
  withApp(tour(25), async (app) => {
    await app.choose("[aria-label='Time limit']", "600");
    await app.press("F5");
    const cost = async (name: string) => Number((await app.texts(`[data-found=${name}] b`))[0]?.replace(",", ""));
    await until("a better plan and a bound", async () => {
      const [first, best, bound] = [await cost("First"), await cost("Best"), await cost("Bound")];
      return first > best && best > bound && bound > 0 && (await app.texts("[data-status=planning]")).length > 0;
    });
    await app.find("[data-step=drive]");
    await app.click(".verdict button", "Cancel");
    assert.equal(await app.verdict(), "solved");
    await app.find("[data-step=drive]");
  }));

test("a dropped step fades where it was, until the next click", () =>
  withApp(chain(3), async (app) => {
    await app.find("[data-step=task_0]");
    await app.script(`addEventListener("animationstart", () => document.getAnimations().forEach((it) => it.pause()))`);
    await app.click("[data-fact=detour] .switch");
    await app.find("[data-change=dropped]", "task_0");
    await app.click("#fact-filter");
    assert.deepEqual(await app.texts("[data-change=dropped]"), []);
  }));

test("in a long plan, kept steps stay where they were", () =>
  withApp(chain(300), async (app) => {
    const places = () => app.texts("[data-step^=task_]:not([data-step=task_0])", "style");
    await app.find("[data-step=task_0]");
    await app.verdict();
    // Only the steps near the view are drawn.
    await app.click("[aria-label=Fit]");
    await until("every step", async () => (await places()).length === 299);
    const before = await places();
    await app.click("[data-fact=detour] .switch");
    await app.find("[data-step=long_way][data-change=added]");
    assert.equal(before.length, 299);
    assert.deepEqual((await places()).sort(), before.sort());
  }));

test("the step that is playing is kept in view, clear of the graph's buttons", () =>
  withApp(chain(300), async (app) => {
    await app.find("[data-step=task_0]");
    await app.verdict();
    const isClear = `const box = (css) => document.querySelector(css).getBoundingClientRect();
      const step = box("[data-step][data-state=active]");
      return step.top >= box(".surface").top && step.bottom <= box(".graph-tools").top`;
    for (let step = 1; step <= 80; step++) {
      await app.press(".");
      await app.find(`[data-playhead="${step}"]`);
      await until(`step ${step} to be clear`, () => app.script(isClear));
    }
  }));
