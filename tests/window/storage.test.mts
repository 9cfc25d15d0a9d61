// Goals on record, import and export, verify and backup, in the real window.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until, withApp } from "./app.mts";

const library = `name = "lamp"
facts = { power = false, lit = false, code = { start = 1234, private = true } }
actions.plug_in = { effects = "power" }
actions.switch_on = { needs = "power", effects = "lit" }
goals.light.wants = "lit"`;

const blackboard = { schema: "agentsam.blackboard.v1", revision: 3, state: { power: true, "<b>odd</b>": 1 } };

test("a workspace imports, moves a goal, exports, verifies and backs up", () =>
  withApp({ files: { "x.toml": library, "in.json": JSON.stringify(blackboard) }, open: ["x.toml"] }, async (app) => {
    await app.find('[data-step="plug_in"]');
    await app.command("Import a run or AgentSam data");
    await app.fill("dialog [name=file]", "in.json");
    await app.press("Enter");
    await app.find("dialog li", "<b>odd</b>");
    await app.button("Close");
    await app.gone('[data-step="plug_in"]');

    await app.command("Goals and their states");
    await app.choose("[data-goal-record=light] select", "active");
    await app.find("[data-goal-record=light] .badge", "current");
    assert.deepEqual(await app.accessibilityFaults(), []);
    await app.button("Close");

    await app.command("Export an AgentSam contract");
    await app.choose("dialog [name=contract]", "blackboard");
    await app.button("Export…");
    await app.button("Save");
    await app.find(".toasts", "blackboard.json");
    const exported = JSON.parse(app.read("blackboard.json")) as typeof blackboard;
    assert.deepEqual(exported.state, { power: true, lit: false });

    await app.command("Back up the workspace");
    await app.fill("dialog input", "copy.db");
    await app.press("Enter");
    await app.find(".toasts", "copy.db");
    const { head } = JSON.parse(app.telos("verify", "x.toml", "--db", "copy.db", "--json")) as { head: string };

    await app.command("Verify the workspace");
    await until("the head hash", async () => (await app.texts("dialog input", "value"))[0] === head);
  }));

test("a file's dialog stays until the work is done, with any error beside the path", () =>
  withApp({ files: { "x.toml": library }, open: ["x.toml"] }, async (app) => {
    await app.verdict();
    for (const command of ["Import a run…", "Check a plan file"]) {
      await app.command(command);
      await app.fill("dialog input", "missing.json\n");
      await app.find("dialog [role=alert]", "missing.json");
      await app.button("Cancel");
    }

    await app.command("Export the plan graph as SVG");
    await app.fill("dialog input", "x.toml/plan.svg\n");
    await app.find("dialog [role=alert]", "plan.svg");
    await app.fill("dialog input", "x.toml\n");
    await app.find("dialog", "already exists");
    await app.button("Cancel");
    await app.gone("dialog");
    assert.equal(app.read("x.toml"), library);

    await app.command("Export the plan graph as SVG");
    await app.find("dialog input");
    await app.script(`new MutationObserver((_, observer) => {
      if (document.querySelector("dialog")) return;
      observer.disconnect();
      document.querySelector("[aria-label^=Close]").click();
    }).observe(document.body, { subtree: true, childList: true })`);
    await app.fill("dialog input", "plan.svg\n");
    await app.find("[data-example]");
    assert.match(app.read("plan.svg"), /switch_on/);
    assert.deepEqual(await app.texts("[role=alert]"), []);
  }));
