// Everything that the palette, the menus and the keyboard can ask for.

import { useEffect, useLayoutEffect, useRef } from "react";
import { attempt } from "../components/toasts";

export interface Command {
  id: string;
  title: string;
  /** Such as "Ctrl+Shift+P" or "Space". Ctrl means Command on macOS. */
  keys?: string;
  /** Whether it makes sense now. */
  when?: () => boolean;
  /** A rejected promise becomes a toast. */
  run: () => unknown;
}

const sources = new Set<() => Command[]>();

/** Adds commands, or a function that lists them afresh each time. Returns what takes them away again. */
export function registerCommands(commands: Command[] | (() => Command[])): () => void {
  const source = Array.isArray(commands) ? () => commands : commands;
  sources.add(source);
  return () => sources.delete(source);
}

/** Adds commands for as long as the component is mounted and its view is on show. */
export function useCommands(commands: Command[]) {
  const latest = useRef(commands);
  useLayoutEffect(() => void (latest.current = commands));
  useEffect(() => registerCommands(() => latest.current), []);
}

/** Those of the view on show come first, and so win a shared id or key. */
const inOrder = () => [...sources].reverse();
const applies = (command: Command) => command.when?.() ?? true;

export function availableCommands(): Command[] {
  const seen = new Set<string>();
  const all = inOrder().flatMap((source) => source().filter(applies));
  return all.filter((command) => !seen.has(command.id) && seen.add(command.id));
}

function firstAvailable(wanted: (command: Command) => boolean): Command | undefined {
  for (const source of inOrder()) {
    const found = source().find((command) => wanted(command) && applies(command));
    if (found) return found;
  }
}

function run(command: Command | undefined) {
  void attempt((async () => await command?.run())());
}

/** While a dialog is open, only quitting is possible. */
export function runCommand(id: string) {
  if (id !== "file.quit" && document.querySelector("dialog[open]")) return;
  run(firstAvailable((command) => command.id === id));
}

const drops: { accepts: (path: string) => boolean; use: (path: string) => unknown }[] = [];

/** Takes over dropped files of one kind. Others are opened as a library or a PDDL pair. */
export function registerDrop(accepts: (path: string) => boolean, use: (path: string) => unknown) {
  drops.push({ accepts, use });
}

export async function dropFiles(paths: string[], otherwise: (paths: string[]) => unknown) {
  const [path = ""] = paths;
  const taker = drops.find(({ accepts }) => paths.length === 1 && accepts(path));
  await (taker ? taker.use(path) : otherwise(paths));
}

function keysOf(event: KeyboardEvent): string {
  const key =
    event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key.replace("Arrow", "");
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), key].join("+");
}

/** Whether the focused element has a use of its own for these keys. */
function isTaken(keys: string, target: EventTarget | null): boolean {
  if (!(target instanceof HTMLElement)) return false;
  const typing = target.isContentEditable || target.matches("input:not([type=range], [type=checkbox]), textarea");
  if (/^Ctrl\+(Shift\+)?[YZ]$/.test(keys)) return typing && !target.matches("[data-saved=true]");
  if (/^(Ctrl|Alt)\+|F\d+$/.test(keys)) return false;
  if (keys === "Space" || keys === "Enter") return typing || target.matches("button, select, summary, [type=checkbox]");
  return typing || target.matches("select, input");
}

addEventListener("keydown", (event) => {
  const keys = keysOf(event);
  if (event.defaultPrevented || isTaken(keys, event.target) || document.querySelector("dialog[open]")) return;
  const command = firstAvailable((command) => command.keys === keys);
  if (!command) return;
  event.preventDefault();
  run(command);
});
