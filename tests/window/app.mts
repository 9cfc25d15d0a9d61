// The real window, in a folder and a home of its own, driven as a person would drive it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Driver, until } from "./driver.mts";
import { networkCalls, traced } from "./trace.mts";

export { until };

export const project = resolve(dirname(fileURLToPath(import.meta.url)), "../..");
/** The folder that holds `telos-desktop` and `telos`. */
export const programs = resolve(project, process.env.TELOS_PROGRAMS ?? "target/debug");

const named: Record<string, string> = {
  Backspace: "\uE003",
  Tab: "\uE004",
  Enter: "\uE007",
  Shift: "\uE008",
  Ctrl: "\uE009",
  Alt: "\uE00A",
  Escape: "\uE00C",
  Space: " ",
  End: "\uE010",
  Home: "\uE011",
  Left: "\uE012",
  Up: "\uE013",
  Right: "\uE014",
  Down: "\uE015",
  Delete: "\uE017",
  ...Object.fromEntries(
    Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, String.fromCharCode(0xe031 + index)]),
  ),
};

export interface Options {
  /** Files to make in the test's folder, by name. */
  files?: Record<string, string>;
  /** Files to open at launch, relative to that folder. */
  open?: string[];
  /** Runs the window as a user would have it, with no trace of its system calls. */
  timed?: boolean;
}

/**
 * Runs `use` on a new window, checks that the app made no use of the network, and cleans up.
 * A failure leaves a picture in `target/window-failure.png`.
 */
export async function withApp(options: Options, use: (app: App) => Promise<void>) {
  const app = new App(options.timed);
  try {
    Object.entries(options.files ?? {}).forEach(([name, text]) => app.write(name, text));
    await app.driver.start(app.env);
    await app.launch(options.open);
    await use(app);
    if (app.trace) assert.deepEqual(networkCalls(app.trace), []);
  } catch (error) {
    await app.screenshot(join(project, "target/window-failure.png")).catch(() => undefined);
    throw error;
  } finally {
    await app.driver.quit().catch(() => undefined);
    app.driver.stop();
    rmSync(app.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

export class App {
  readonly driver = new Driver();
  readonly folder = mkdtempSync(join(tmpdir(), "telos-"));
  readonly env: NodeJS.ProcessEnv = {
    ...process.env,
    HOME: this.folder,
    XDG_DATA_HOME: this.path(".local/share"),
    XDG_CONFIG_HOME: this.path(".config"),
    XDG_CACHE_HOME: this.path(".cache"),
    NO_AT_BRIDGE: "1",
  };
  /** The file that the app's network calls are written to. */
  readonly trace: string | null;

  constructor(timed = false) {
    this.trace = timed ? null : this.path(".trace");
  }

  /** The window's process, and the time in milliseconds at which it was started. */
  get process(): { pid: number; started: number } {
    const [pid = 0, seconds = 0] = this.read(".process").replace(",", ".").split(" ").map(Number);
    return { pid, started: seconds * 1000 };
  }

  path(name: string): string {
    return resolve(this.folder, name);
  }

  write(name: string, text: string) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  /** Runs the command line in the same folder and home, and returns what it prints. */
  telos(...args: string[]): string {
    return execFileSync(join(programs, "telos"), args, {
      cwd: this.folder,
      env: this.env,
      encoding: "utf8",
      maxBuffer: Infinity,
    });
  }

  /** Starts the window, after quitting the one that is open. */
  async launch(files: string[] = []) {
    await this.start(files);
    await this.find("main");
  }

  /** Like `launch`, without waiting for the page. */
  async start(files: string[] = [], program = "telos-desktop", ...flags: string[]) {
    await this.driver.quit();
    const command = [join(programs, program), ...flags, ...files.map((file) => this.path(file))];
    const noted = ["-c", 'echo $$ $EPOCHREALTIME > "$0"; exec "$@"', this.path(".process")];
    await this.driver.launch("/bin/bash", [...noted, ...(this.trace ? traced(command, this.trace) : command)]);
  }

  /** Waits for the search on the newest inputs to end, and returns its verdict. */
  async verdict(): Promise<string> {
    const css = "[data-status]:not([data-status=planning])";
    return until("the search to end", async () => (await this.texts(css, "data-status"))[0], 60);
  }

  /** Waits until the plan on show has just these actions, in any order. */
  async plan(...actions: string[]) {
    const sorted = async () => (await this.texts("[data-view=plan] [data-step]", "data-step")).sort();
    await until("the plan", async () => (assert.deepEqual(await sorted(), actions.toSorted()), true));
  }

  /** Runs the body of a function in the page. It gets `arguments`, and may return a promise. */
  script<T>(body: string, ...args: unknown[]): Promise<T> {
    return this.driver.call<T>("POST", "/execute/sync", { script: body, args });
  }

  /** Waits for a visible element that matches `css` and, if given, has `text` in its words or its label. */
  async find(css: string, text = ""): Promise<string> {
    const body = `
      const [css, text] = arguments, words = (e) => (e.getAttribute("aria-label") ?? e.textContent).trim();
      const all = [...document.querySelectorAll(css)].filter((e) => e.getClientRects().length && (e.textContent + words(e) + (e.matches(".scene *") ? e.title : "")).includes(text));
      const top = [...document.querySelectorAll("dialog[open]")].at(-1), near = all.filter((e) => top?.contains(e));
      const best = near.length ? near : all;
      return best.find((e) => words(e) === text) ?? best[0] ?? null;`;
    const found = await until(`${css} ${text}`, () => this.script<Record<string, string> | null>(body, css, text));
    return Object.values(found)[0] ?? "";
  }

  async gone(css: string) {
    await until(`${css} to go`, async () => (await this.texts(css)).length === 0);
  }

  /** The text of every visible match, now. With `attribute`, that attribute instead. */
  texts(css: string, attribute?: string): Promise<string[]> {
    const body = `return [...document.querySelectorAll(arguments[0])].filter((e) => e.getClientRects().length)
      .map((e) => arguments[1] ? e.getAttribute(arguments[1]) : e.textContent)`;
    return this.script(body, css, attribute ?? null);
  }

  async click(css: string, text = "") {
    await until(`a click on ${css} ${text}`, async () => {
      await this.driver.call("POST", `/element/${await this.find(css, text)}/click`);
      return true;
    });
  }

  /** Clicks at a person's pace: the pointer arrives, rests, goes down and comes up. */
  async pointAndClick(css: string, text = "") {
    const origin = { "element-6066-11e4-a52e-4f735466cecf": await this.find(css, text) };
    const actions = [
      { type: "pointerMove", origin, x: 0, y: 0 },
      { type: "pause", duration: 150 },
      { type: "pointerDown", button: 0 },
      { type: "pause", duration: 70 },
      { type: "pointerUp", button: 0 },
    ];
    await this.driver.call("POST", "/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  /** Clicks the enabled button or tab with these words. */
  button(text: string) {
    return this.click("button:enabled", text);
  }

  /** Replaces what is in a text field. */
  async fill(css: string, text: string) {
    // A message that appears above the field can move it from under the click.
    await until(`the focus on ${css}`, async () => {
      await this.click(css);
      return this.script("return document.activeElement.closest(arguments[0]) !== null", css);
    });
    await this.press("Ctrl+a", "Backspace");
    await this.type(text);
  }

  /** Picks an option of a `<select>` by its value. */
  async choose(css: string, value: string) {
    await this.find(css);
    const body = `const e = document.querySelector(arguments[0]); e.value = arguments[1];
      e.dispatchEvent(new Event("change", { bubbles: true }))`;
    await this.script(body, css, value);
  }

  /** Presses keys one after another, such as "Ctrl+k", "Tab" or "Enter". */
  press(...chords: string[]) {
    return this.keys(chords.map((chord) => chord.split(/\+(?=.)/).map((key) => named[key] ?? key)));
  }

  /** Types into whatever has the focus. */
  type(text: string) {
    return this.keys([...text].map((key) => [key === "\n" ? "\uE007" : key]));
  }

  private async keys(chords: string[][]) {
    const actions = chords.flatMap((keys) => [
      ...keys.map((value) => ({ type: "keyDown", value })),
      ...keys.toReversed().map((value) => ({ type: "keyUp", value })),
    ]);
    if (actions.length > 0)
      await this.driver.call("POST", "/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  /** Runs a command from the palette, with the keyboard alone. */
  async command(title: string) {
    await this.press("Ctrl+k");
    await this.find(".palette");
    await this.type(title);
    await this.find(".palette [aria-selected=true]", title);
    await this.press("Enter");
  }

  async theme(theme: "light" | "dark") {
    await this.script(`localStorage.setItem("theme", arguments[0]); dispatchEvent(new Event("storage"))`, theme);
  }

  /** Sizes the page itself, whatever the menu bar takes. */
  async resize(width: number, height: number) {
    const inner = () => this.script<[number, number]>("return [innerWidth, innerHeight]");
    const [[across, down], outer] = [await inner(), await this.driver.call<DOMRect>("GET", "/window/rect")];
    if (across === width && down === height) return;
    await this.driver.call("POST", "/window/rect", {
      width: width + outer.width - across,
      height: height + outer.height - down,
    });
    await until("the new size", async () => (await inner()).join() === `${width},${height}`);
  }

  /** Waits for fonts, and for every animation that has an end. */
  private async settle() {
    await this.script(`return (async () => {
      const frames = async () => { for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame) };
      await frames();
      await document.fonts.ready;
      const ending = document.getAnimations().filter(({ effect }) => effect.getComputedTiming().endTime < Infinity);
      await Promise.allSettled(ending.map(({ finished }) => finished));
      await frames();
    })()`);
  }

  /** Saves a PNG of the page at rest. */
  async screenshot(path: string) {
    await this.settle();
    await sleep(250);
    // WebDriver waits for the next paint, which an idle page never makes.
    await this.script(`const dot = document.body.appendChild(document.createElement("div"));
      Object.assign(dot.style, { position: "fixed", top: 0, width: "1px", height: "1px" });
      const timer = setInterval(() => (dot.style.background = dot.style.background ? "" : "#8881"), 50);
      window.stopPainting = () => (clearInterval(timer), dot.remove());`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, Buffer.from(await this.driver.call<string>("GET", "/screenshot"), "base64"));
    await this.script("stopPainting()");
  }

  /** What axe finds serious or critical on the page at rest, in either theme. */
  async accessibilityFaults(): Promise<string[]> {
    const axe = readFileSync(join(project, "ui/node_modules/axe-core/axe.min.js"), "utf8");
    if (!(await this.script("return Boolean(window.axe)"))) await this.script(axe);
    const faults: string[] = [];
    for (const theme of ["dark", "light"] as const) {
      await this.theme(theme);
      await this.settle();
      const body = `return axe.run({ resultTypes: ["violations"], preload: false }).then(({ violations }) => violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map((node) => arguments[0] + ": " + id + ": " + node.html.slice(0, 160))))`;
      faults.push(...(await this.script<string[]>(body, theme)));
    }
    return faults;
  }
}
