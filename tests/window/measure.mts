// Stopwatches inside the page, and the use that the app's processes make of the machine.

import { readdirSync, readFileSync } from "node:fs";
import type { App } from "./app.mts";

/** A line of the benchmark's table: what was timed, the figure, and the target. */
export type Row = [string, string, string];

export const ms = (value: number) => `${value.toFixed(value < 10 ? 1 : 0)} ms`;

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((share / 100) * values.length) - 1] ?? NaN;
}

export const spread = (times: number[]) => `median ${ms(percentile(times, 50))}, p95 ${ms(percentile(times, 95))}`;

/**
 * The milliseconds from the last key or click of `act` until the DOM changes so that the expression `done` holds.
 * `done` can read `before`, the value that the expression `watched` had at the start.
 */
export async function latency(app: App, act: () => Promise<unknown>, done: string, watched = "null"): Promise<number> {
  await app.script(`
    const before = ${watched}, stop = new AbortController();
    let start;
    for (const type of ["keydown", "click"])
      addEventListener(type, () => (start = performance.now()), { capture: true, signal: stop.signal });
    window.stopwatch = new Promise((resolve) => new MutationObserver((_, observer) => {
      if (start === undefined || !(${done})) return;
      resolve(performance.now() - start);
      observer.disconnect();
      stop.abort();
    }).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true }));`);
  await act();
  return app.script("return window.stopwatch");
}

/** The app and all that it has started, such as the web view's processes. */
function family(pid: number): number[] {
  const children = (thread: string) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").split(" ");
  const tolerant = (thread: string) => {
    try {
      return children(thread);
    } catch {
      return []; // The thread has just ended.
    }
  };
  return [pid, ...readdirSync(`/proc/${pid}/task`).flatMap(tolerant).filter(Boolean).map(Number).flatMap(family)];
}

/** The processes that run the app's page. */
export const pageProcesses = (app: App) =>
  family(app.process.pid).filter((pid) => readFileSync(`/proc/${pid}/comm`, "utf8").startsWith("WebKitWebProc"));

const total = (app: App, of: (pid: number) => number) => family(app.process.pid).reduce((sum, pid) => sum + of(pid), 0);

/** The fields of a process's `stat` from its state on. */
const stat = (pid: number) =>
  readFileSync(`/proc/${pid}/stat`, "utf8")
    .replace(/^.*\) /, "")
    .split(" ");

/** Processor time so far, in milliseconds. Linux counts it in hundredths of a second. */
export const processorTime = (app: App) => total(app, (pid) => 10 * (Number(stat(pid)[11]) + Number(stat(pid)[12])));

/** Resident memory that no file backs, in megabytes. */
export const memory = (app: App) =>
  total(app, (pid) => Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024);

export function isRunning(pid: number): boolean {
  try {
    return stat(pid)[0] !== "Z";
  } catch {
    return false;
  }
}
