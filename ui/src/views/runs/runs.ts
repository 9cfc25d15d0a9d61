// The workspace's runs, kept in step with the log, and the calls that start and steer them.

import { Channel } from "@tauri-apps/api/core";
import { create } from "zustand";
import { showView } from "../../app/registry";
import { type Asking, commands, type Problem, type RunAnswer, type RunEntry, type RunOptions } from "../../bindings";
import { messageOf, toast, oneAtATime } from "../../components";
import { isOpen, useSession } from "../../session";

/** The least time between two readings of a log that keeps growing, in milliseconds. */
const REST = 80;

interface Runs {
  /** Newest first. */
  entries: RunEntry[];
  error: string | null;
  /** Counts the readings, so that views follow the log at this pace. */
  readings: number;
  /** With none chosen, the newest run is on show. */
  chosen: number | null;
  /** The run to show beside the chosen one. */
  beside: number | null;
}

export const useRuns = create<Runs>(() => ({ entries: [], error: null, readings: 0, chosen: null, beside: null }));

export const shownRun = ({ entries, chosen }: Runs): RunEntry | undefined =>
  entries.find(({ record }) => record.id === chosen) ?? entries[0];

export const isUnfinished = ({ record }: RunEntry) => ["running", "waiting", "blocked"].includes(record.status);

async function read() {
  const { opened } = useSession.getState();
  const news = await commands.listRuns().then(
    (entries) => ({ entries, error: null }),
    (thrown) => ({ error: messageOf(thrown) }),
  );
  if (useSession.getState().opened === opened)
    useRuns.setState(({ readings }) => ({ ...news, readings: readings + 1 }));
}

const refresh = oneAtATime(async () => {
  if (isOpen()) await read();
  await new Promise((resolve) => setTimeout(resolve, REST));
});

useSession.subscribe((now, before) => {
  if (now.opened !== before.opened) useRuns.setState(useRuns.getInitialState());
  if (now.log !== before.log || !now.world !== !before.world) void refresh();
});

/** Shows a run, which may be newer than the list. */
export async function showRun(chosen: number, beside: number | null = null) {
  await read();
  useRuns.setState({ chosen, beside });
  showView("runs");
}

function ending() {
  return new Channel<Problem | null>((problem) => {
    if (problem) toast(`The run stopped: ${problem.message}`, "bad");
    void refresh();
  });
}

export async function startRun(options: RunOptions) {
  await showRun(await commands.startRun(options, ending()));
}

export async function resumeRun(run: number, overrideReason: string | null = null) {
  await commands.resumeRun(run, overrideReason, ending());
  await read();
}

export async function cancelRun(run: number) {
  await commands.cancelRun(run);
  await read();
}

/** A run that nothing is driving goes on once it has its answer. */
export async function answer({ run, kind, number }: Asking, reply: RunAnswer) {
  await commands.answerRun(run, kind, number, reply);
  await read();
  const entry = useRuns.getState().entries.find(({ record }) => record.id === run);
  if (entry && isUnfinished(entry) && !(entry.live && entry.driven)) await resumeRun(run);
}
