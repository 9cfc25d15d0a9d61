// Whatever a library says stays text, in every view and export, and the page can reach nothing outside itself.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import { until, withApp } from "./app.mts";
import { priced } from "./libraries.mts";

const markup = `<blink id="x">'a'</blink>&amp;`;
const quoted = JSON.stringify(`${markup}\u001b`);
const file = "<blink>.toml";
const text = `name = ${quoted}
about = ${quoted}
[facts]
note = { type = "text", start = "", about = ${quoted} }
sent = false
[actions.write]
about = ${quoted}
source = ${quoted}
effects = [${JSON.stringify(`note = ${JSON.stringify("<blink>&amp;")}`)}]
[actions.send]
needs = [${JSON.stringify(`note == ${JSON.stringify("<blink>&amp;")}`)}]
effects = ["sent"]
[goals.done]
about = ${quoted}
wants = ["sent"]
`;

test("markup, quotes and control characters appear as text in every view, and in SVG and Mermaid", () =>
  withApp({ files: { [file]: text }, open: [file] }, async (app) => {
    await app.find("h1", markup);
    await app.find(".edge-label", "<blink>&amp;");
    await app.click("[data-step=write]");
    await app.find(".inspector cite", markup);

    for (const [format, name] of [
      ["SVG", "plan.svg"],
      ["Mermaid", "plan.mmd"],
    ] as const) {
      await app.command(`Export the plan graph as ${format}`);
      await app.find("dialog input");
      await app.press("Enter");
      await until(name, () => existsSync(app.path(name)));
    }
    const parsed = `const picture = new DOMParser().parseFromString(arguments[0], "image/svg+xml");
      return [...picture.querySelectorAll("text, blink, parsererror")].map((e) => e.localName + " " + e.textContent)`;
    const words = await app.script<string[]>(parsed, app.read("plan.svg"));
    assert.ok(
      words.every((word) => word.startsWith("text ")) && words.some((word) => word.includes("<blink>&amp;")),
      words.join(),
    );
    assert.match(app.read("plan.mmd"), /^flowchart .*#60;blink#62;#38;amp#59;/s);

    await app.fill("[data-fact=note] input", `${markup}\n`);
    await app.find("[data-replan]", "</blink>");
    for (const list of ["Ways to see the plan", "Views"]) {
      const tabs = `[role=tablist][aria-label='${list}'] > [role=tab]`;
      for (const id of await app.texts(tabs, "data-tab")) {
        await app.click(`${tabs}[data-tab=${id}]`);
        await app.verdict();
        await app.gone("[role=progressbar]");
        assert.deepEqual(await app.accessibilityFaults(), [], id);
        assert.deepEqual(await app.texts("blink, [data-fault]"), [], id);
      }
    }
    await app.button("Close, and go to Start");
    await app.find(".recent", markup);
  }));

test("text that would break a message or a script crosses to Rust and back", () =>
  withApp({ files: { [file]: text }, open: [file] }, async (app) => {
    const script = `"')});window.ran=true;({x:("\\ \`\${0}\` 😀`;
    await app.verdict();
    await app.fill("[data-fact=note] input", "");
    // Half of a surrogate pair can be pasted, but can't be written in JSON for Rust.
    await app.script(`document.execCommand("insertText", false, arguments[0] + "\\ud83d")`, script);
    await app.press("Enter");
    await app.find("[data-replan]", "window.ran=true");
    assert.equal(await app.script("return Boolean(window.ran)"), false);
    await app.launch([file]);
    await app.find("[data-fact=note] input");
    assert.equal(await app.script(`return document.querySelector("[data-fact=note] input").value`), `${script}\ufffd`);
  }));

test("the page can't make a request, run an inline script or call a plugin", async (t) => {
  let requests = 0;
  const server = createServer((_, response) => response.end(String(++requests))).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  await withApp(priced, async (app) => {
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const outcome = (promise: string) => app.script<string>(`return ${promise}.then(() => "allowed", String)`, url);
    assert.match(await outcome(`fetch(arguments[0], { mode: "no-cors" })`), /TypeError/);
    assert.match(await outcome(`__TAURI_INTERNALS__.invoke("plugin:app|version")`), /not allowed/);
    const inline = `document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }))`;
    assert.equal(await app.script(`${inline}; return Boolean(window.ran)`), false);
    assert.equal(requests, 0);
  });
});
