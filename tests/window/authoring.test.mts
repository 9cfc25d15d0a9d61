// Writing libraries in the window.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { type App, until, withApp } from "./app.mts";
import { library } from "./libraries.mts";

const field = (key: string) => `[data-key=${key}] .cm-content`;
const text = ".text .cm-content";

async function add(app: App, kind: string, name: string) {
  await app.command(`Add ${kind}…`);
  await app.fill("dialog input", `${name}\n`);
  await app.find(`[data-form=${name}]`);
}

async function typeAtTheEnd(app: App, words: string) {
  await app.click(text);
  await app.press("Ctrl+End");
  await app.type(words);
}

const saved = (app: App, part: string) => until(`${part} on disk`, () => app.read("library.toml").includes(part));

const door = `# The door.\r
[facts]\r
locked = true # at night\r
open = false\r
\r
[actions.push]\r
needs = ["not locked"]\r
effects = ["open"]\r
\r
[goals.enter]\r
wants = ["open"]\r
`;

test("journey: from an empty start, write a library through forms and text until it plans", () =>
  withApp({}, async (app) => {
    await app.button("New…");
    await app.fill("dialog input", app.path("library.toml"));
    await app.click("dialog label", "Empty");
    await app.button("Create");
    await app.find("[aria-label=Outline]");
    await add(app, "a fact", "boiled");
    await add(app, "a fact", "brewed");
    await add(app, "an action", "brew");
    await app.fill(field("needs"), "boiled");
    await app.fill(field("effects"), "brewed");
    await add(app, "a goal", "tea");
    await app.fill(field("wants"), "brewed");
    await app.find("[data-severity=warning]", "boiled");
    await app.find("[data-status=unsolvable]");

    await typeAtTheEnd(app, '\n[actions.boil]\neffects = "biolde"');
    await app.find("[data-severity=error]", "biolde");
    assert.deepEqual(await app.accessibilityFaults(), []);
    await app.click(".results .fix", "boiled");
    await app.find(".verdict", "cost 2");
    await app.button("Keep this plan as a test");
    await app.fill("dialog input", "boil first\n");
    await app.find("[data-test=passed]", "boil first");
    await app.click("[data-item=boil]");
    await app.fill(field("cost"), "5");
    await app.find("[data-test=failed]", "boil first");
    await app.fill(field("cost"), "1");
    await app.find("[data-test=passed]");
    await app.button("Graph");
    await app.find("[data-graph=library] .node", "brewed");
    assert.deepEqual(await app.accessibilityFaults(), []);
    await app.press("Ctrl+s");
    await saved(app, "boil first");
    app.telos("test", "library.toml");
    await app.press("Ctrl+1");
    await app.plan("boil", "brew");
  }));

test("names complete, and renaming a fact keeps its stored value and the file's comments and line ends", () =>
  withApp(library(door), async (app) => {
    app.telos("facts", "set", "library.toml", "not locked");
    await app.plan("push");
    await app.press("Ctrl+2");
    await app.click("[data-item=locked]");
    await app.button("Find uses");
    await app.find("[aria-label=Uses]", "not locked");
    await app.button("Rename");
    await app.fill("dialog input", "bolted\n");
    await saved(app, "bolted");
    assert.equal(app.read("library.toml"), door.replaceAll("locked", "bolted"));
    await until("the stored value", () => /bolted\W+false/.test(app.telos("facts", "get", "library.toml")));
    await app.click("[data-item=enter]");
    await app.fill(field("keeps"), "not bol");
    await app.find(".cm-tooltip-autocomplete", "bolted");
  }));

test("typing closes brackets, replaces a selection and is undone in runs, in the text and in a form", () =>
  withApp(library(door), async (app) => {
    await app.verdict();
    await app.press("Ctrl+2");
    await typeAtTheEnd(app, 'about = "é ü 日本"\nkeeps = ["open or locked');
    await app.press("End", "Enter");
    await app.type("# wrong");
    await app.press("Ctrl+Shift+Left");
    await app.type("right");
    await app.press("Ctrl+s");
    await saved(app, "# right");
    const typed = `${door}about = "é ü 日本"\r\nkeeps = ["open or locked"]\r\n# right`;
    assert.equal(app.read("library.toml"), typed);

    await app.press("Ctrl+Home");
    await app.type("###");
    await app.find(".cm-line", "#### The door");
    await app.press("Ctrl+z");
    await app.click("[data-item=push]");
    await app.fill(field("needs"), "not (locked");
    await app.find(".text .cm-line", "(locked)");
    await app.press("Ctrl+s");
    await saved(app, "(locked)");
    assert.equal(app.read("library.toml"), typed.replace("not locked", "not (locked)"));
  }));

test("unsaved text survives a kill, and a conflict with another editor loses neither side", () =>
  withApp(library(door), async (app) => {
    await app.verdict();
    await app.press("Ctrl+2");
    await app.click("[data-item=push]");
    await app.fill(field("needs"), "locked");
    await app.find(".verdict", "cost 1");
    await until("the draft on disk", () =>
      readdirSync(app.folder, { recursive: true }).some((name) => /unsaved\/\w+\.json$/.test(String(name))),
    );
    process.kill(app.process.pid, "SIGKILL");
    await app.driver.quit().catch(() => undefined);
    await app.launch(["library.toml"]);
    await app.find("[aria-label=unsaved]");
    await app.press("Ctrl+2");
    await app.find(text, '["locked"]');

    const theirs = door.replace("not locked", "not open");
    app.write("library.toml", theirs);
    await app.button("Keep mine");
    await app.gone(".conflict");
    await app.press("Ctrl+s");
    await saved(app, '["locked"]');
    const copies = readdirSync(app.folder).filter((name) => /^library.+toml$/.test(name) && name !== "library.toml");
    assert.deepEqual(
      copies.map((name) => app.read(name)),
      [theirs],
    );
  }));

test("a library that can't be opened is mended in the window", () =>
  withApp(library(door.replace('effects = ["open"]', 'effects = ["opne"]')), async (app) => {
    await app.button("Fix in the editor");
    await app.click("dialog .fix", "open");
    await app.find("dialog", "No errors are left");
    await app.button("Save and open");
    await app.find("[data-status=unsolvable]");
    assert.equal(app.read("library.toml"), door);
  }));

test("a large PDDL domain opens around its goal, and is drawn whole though a rule reads itself", () => {
  const actions = Array.from({ length: 450 }, (_, index) => `(:action lay_${index} :effect (on a b))`);
  const files = {
    "domain.pddl": `(define (domain stacks) (:requirements :adl :derived-predicates) (:constants a b)
      (:predicates (on ?x ?y) (above ?x ?y))
      (:derived (above ?x ?y) (or (on ?x ?y) (exists (?z) (and (on ?x ?z) (above ?z ?y)))))
      ${actions.join("\n")})`,
    "problem.pddl": "(define (problem one) (:domain stacks) (:init) (:goal (above a b)))",
  };
  return withApp({ files, open: Object.keys(files) }, async (app) => {
    await app.verdict();
    await app.press("Ctrl+2");
    await app.button("Graph");
    await app.find("[data-graph=library][data-nodes='60'] .node", "goal");
    await app.choose("[aria-label='How much to draw']", "0");
    await app.find("[data-graph=library][data-nodes='453'] .tiles canvas");
  });
});

test("a new library never shows the editor of the one before it", () =>
  withApp(library(door), async (app) => {
    await app.verdict();
    await app.press("Ctrl+2");
    await app.find(".cm-content", "locked");
    await app.script(`window.stale = false;
      new MutationObserver(() => {
        const text = (css) => document.querySelector(css)?.textContent ?? "";
        window.stale ||= text("h1") === "second" && text(".outline").includes("locked");
      }).observe(document.body, { subtree: true, childList: true })`);
    await app.press("Ctrl+n");
    await app.fill("dialog input:not([type=radio])", "second.toml\n");
    await app.find("h1", "second");
    await until("the new text", async () => (await app.texts(".cm-content")).some((text) => !text.includes("locked")));
    assert.equal(await app.script("return window.stale"), false);
  }));
