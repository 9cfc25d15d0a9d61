// What the window's figures rest on, outside it: the layout, and a whole run of the command line.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { programs } from "../app.mts";
import { workflow } from "../libraries.mts";
import { ms, type Row } from "../measure.mts";

const RUNS = 500;

export default async function (): Promise<Row[]> {
  const layouts = execFileSync(join(programs, "examples/speed"), { encoding: "utf8" }).matchAll(
    /(\d+) nodes, (.*?) +([\d.]+) ms/g,
  );
  const folder = mkdtempSync(join(tmpdir(), "telos-"));
  writeFileSync(join(folder, "library.toml"), workflow(12).files?.["library.toml"] ?? "");
  // A copy, as installing makes, starts sooner than the file that the linker has just written.
  writeFileSync(join(folder, "telos"), readFileSync(join(programs, "telos")), { mode: 0o755 });
  const commands = ["./telos plan library.toml", `'${join(programs, "telos")}' plan library.toml`, "true"];
  const options = ["--shell=none", "--warmup=20", `--runs=${RUNS}`, "--export-json=times.json"];
  execFileSync("hyperfine", [...options, ...commands], { cwd: folder, stdio: "ignore" });
  const { results } = JSON.parse(readFileSync(join(folder, "times.json"), "utf8")) as { results: { median: number }[] };
  const [copied, built, empty] = results.map(({ median }) => ms(1000 * median));
  rmSync(folder, { recursive: true });
  return [
    ...[...layouts].map(([, nodes, shape, time]): Row => [
      `Layout of ${nodes} nodes, ${shape}`,
      ms(Number(time)),
      nodes === "500" ? "20 ms" : "300 ms",
    ]),
    [
      "`telos plan` on 12 actions, whole process",
      `median ${copied} copied, ${built} as linked; an empty process ${empty}`,
      "3 ms",
    ],
  ];
}
