// A library to run, and ways to read the Runs view, for its tests and screenshots.

import assert from "node:assert/strict";
import { type App, until } from "./app.mts";
import { library } from "./libraries.mts";

/** Live, its scan finds a warning that it doesn't declare, its mirror is down, and publishing needs approval. */
export const release = library(`name = "Release"
[facts]
tag = { type = "text", start = "v1.4" }
token = { type = "text", start = "hunter2", private = true }
built = false
scanned = false
warnings = 0
published = false

[actions.build]
effects = ["built"]
run = ["sh", "-c", "echo >> builds; printf 'compiled %s files' 12"]

[actions.scan]
needs = ["built"]
effects = ["scanned"]
run = ["echo", '{"warnings": 1, "scanner": "4.2"}']

[actions.fix]
needs = ["warnings > 0"]
effects = ["warnings = 0"]
run = ["true"]

[actions.mirror]
needs = ["scanned", "warnings == 0"]
effects = ["published"]
run = ["sh", "-c", "echo the mirror is down >&2; exit 7"]

[actions.publish]
needs = ["scanned", "warnings == 0"]
effects = ["published"]
run = ["touch", "{tag}"]
approval = true
cost = 3

[goals.release]
wants = ["published"]
`);

export const runIs = (app: App, run: number, status: string) =>
  app.find(`[data-shown-run="${run}"][data-run-status=${status}]`);

/** Waits until the rows that match have these texts. */
export async function shows(app: App, css: string, expected: string[]) {
  await until(css, async () => (assert.deepEqual(await app.texts(css), expected), true));
}

/** Runs the library live from the command line, up to its approval. */
export function runToApproval(app: App) {
  app.telos("trust", "library.toml", "--yes");
  assert.throws(() => app.telos("run", "library.toml", "--live"), { status: 5 });
}

export function runToTheEnd(app: App) {
  runToApproval(app);
  app.telos("approve", "library.toml", "publish");
  app.telos("run", "library.toml", "--resume");
}

export async function runLive(app: App) {
  app.telos("trust", "library.toml", "--yes");
  await app.command("New run: live");
  await app.button("Run live");
}
