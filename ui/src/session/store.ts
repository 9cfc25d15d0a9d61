// What Rust has said about the open workspace, and the calls that open, close and steer it.

import { Channel } from "@tauri-apps/api/core";
import { create } from "zustand";
import { useNavigation } from "../app/registry";
import {
  commands,
  type Diagnosis,
  type LibraryInfo,
  type Outcome,
  type Problem,
  type Request,
  type SearchProgress,
  type Settings,
  type ShellEvent,
  type ShownPlan,
  type Update,
  type WorldInfo,
} from "../bindings";
import { attempt, messageOf } from "../components/toasts";

export interface Session {
  /** Counts the workspaces opened, so that views start afresh for each. */
  opened: number;
  /** `null` on the Start view, like `world`. */
  library: LibraryInfo | null;
  world: WorldInfo | null;
  /** This and the next three may be for an older stamp than `world`'s, while a search is under way. */
  plan: ShownPlan | null;
  outcome: Outcome | null;
  progress: SearchProgress | null;
  diagnosis: Diagnosis | null;
  /** The revision of the world that the plan, or the lack of one, is for. */
  planned: number | undefined;
  /** Changes whenever the log grows, from any process. */
  log: number;
  /** The files that last failed to open, and why. */
  unopened: (Problem & { files: string[] }) | null;
}

const closed = {
  library: null,
  world: null,
  plan: null,
  outcome: null,
  progress: null,
  diagnosis: null,
  planned: undefined,
  log: 0,
  unopened: null,
};

export const useSession = create<Session>(() => ({ opened: 0, ...closed }));

export const isOpen = () => useSession.getState().world !== null;
export const isSearching = ({ world, outcome }: Session) => world !== null && outcome?.stamp !== world.stamp;

function changesOf(update: Update, { plan, world }: Session): Partial<Session> {
  if (update.kind === "plan") return { plan: update.value, diagnosis: null, planned: world?.revision };
  if (update.kind !== "outcome") return { [update.kind]: update.value };
  return { outcome: update.value, plan: plan?.stamp === update.value.stamp ? plan : null, planned: world?.revision };
}

const guards = new Set<() => boolean | Promise<boolean>>();

/** Asks `mayClose` before the workspace is closed or replaced. Returns what stops that. */
export function beforeClose(mayClose: () => boolean | Promise<boolean>): () => void {
  guards.add(mayClose);
  return () => guards.delete(mayClose);
}

async function mayClose(): Promise<boolean> {
  for (const guard of guards) if (!(await guard())) return false;
  return true;
}

/** How long news waits for the plan that is likely to follow it, so that the window is painted once for both. */
const HOLD_MS = 20;
const NEWS: Update["kind"][] = ["library", "world", "log"];
const held: Update[] = [];
let holding = 0;

function release() {
  clearTimeout(holding);
  for (const update of held.splice(0)) useSession.setState((session) => changesOf(update, session));
}

function apply(update: Update) {
  if (held.push(update) === 1) holding = setTimeout(release, HOLD_MS);
  if (!NEWS.includes(update.kind)) release();
}

let listening: Channel<Update> | null = null;
let turns: Promise<unknown> = Promise.resolve();

/** Workspaces open and close one at a time, so that the page and Rust agree on which was last. */
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const result = turns.then(work);
  turns = result.catch(() => undefined);
  return result;
}

/** Opens a library or a PDDL pair in place of whatever is open, and says whether it could. */
export const openFiles = (files: string[]) => inTurn(() => open(files));

/** A channel for a new workspace's updates. They wait until `adopt` puts that workspace on show. */
function newWorkspace() {
  const early: Update[] = [];
  const updates: Channel<Update> = new Channel((update) =>
    listening === updates ? apply(update) : early.push(update),
  );
  function adopt() {
    release();
    listening = updates;
    useNavigation.setState(useNavigation.getInitialState());
    useSession.setState(({ opened }) => ({ ...closed, opened: opened + 1 }));
    early.forEach(apply);
    release();
  }
  return { updates, adopt };
}

async function open(files: string[]): Promise<boolean> {
  if (files.length === 0 || !(await mayClose())) return false;
  const { updates, adopt } = newWorkspace();
  try {
    await commands.open(files, updates);
  } catch (thrown) {
    const diagnostics = (thrown as Partial<Problem>).diagnostics ?? [];
    useSession.setState({ unopened: { files, message: messageOf(thrown), diagnostics } });
    return false;
  }
  adopt();
  return true;
}

/** Opens whatever Telos was launched with. */
export const launch = (events: Channel<ShellEvent>) =>
  inTurn(async () => {
    const { updates, adopt } = newWorkspace();
    const launched = await attempt(commands.launch(events, updates));
    if (launched?.problem) useSession.setState({ unopened: { files: launched.files, ...launched.problem } });
    else if (launched?.files.length) adopt();
  });

/** The page lets go first, so that it offers nothing that Rust can no longer do. */
export const closeFiles = () =>
  inTurn(async () => {
    if (!(await mayClose())) return;
    release();
    listening = null;
    useSession.setState(closed);
    await commands.close();
  });

/** The settings as last asked for, while Rust has yet to take them in, and the workspace that they are for. */
let asked: { settings: Settings; of: Channel<Update> | null } | null = null;
let configuring: Promise<unknown> = Promise.resolve();

const latestSettings = () => (asked?.of === listening ? asked.settings : useSession.getState().world?.settings);

export function configure(change: Partial<Settings>): Promise<unknown> {
  const before = latestSettings();
  if (!before) return configuring;
  const own = (asked = { settings: { ...before, ...change }, of: listening });
  configuring = configuring.then(async () => {
    if (own.of === listening) await attempt(commands.configure(own.settings));
    release();
    if (asked === own) asked = null;
  });
  return configuring;
}

/** Changes the goal, the bans, the forced steps or the override. */
export function changeRequest(change: Partial<Request>): Promise<unknown> {
  const request = latestSettings()?.request;
  return request ? configure({ request: { ...request, ...change } }) : configuring;
}

/** An override is given for one goal, and ends with it. */
export function setGoal(goal: Request["goal"]): Promise<unknown> {
  return changeRequest({ goal, override_reason: null });
}
