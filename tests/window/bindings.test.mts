// The committed TypeScript bindings are those that the Rust commands give today.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { programs, project } from "./app.mts";

test("the bindings haven't drifted; if they have, run `npm run bindings`", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "telos-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [committed, fresh] = [join(project, "ui/src/bindings.ts"), join(folder, "bindings.ts")];
  execFileSync(join(programs, "telos-desktop"), ["--bindings", fresh]);
  assert.equal(readFileSync(committed, "utf8"), readFileSync(fresh, "utf8"));
});
