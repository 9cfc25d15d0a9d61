// Which step of the plan is selected, and how far it has been played. Playing never writes, and makes no calls.

import { create, createStore } from "zustand";
import { type Session, useSession } from "./store";
import { Turns } from "./turns";

interface Playhead {
  /** How many steps have been taken. One more than there are steps means that the goal has been reached. */
  at: number;
  /** `at`, for the facts. */
  applied: number;
  /** `at`, for the inspector. */
  inspected: number;
  playing: boolean;
  speed: number;
  /** The id of a node of the plan's drawing. */
  selected: string | null;
}

export const usePlayhead = create<Playhead>(() => ({
  at: 0,
  applied: 0,
  inspected: 0,
  playing: false,
  speed: 1,
  selected: null,
}));

/** The playhead's `at`, for the graph. In playing it moves first, and the rest follow a frame apart. */
export const lead = createStore<number>(() => 0);

/** How long one step takes to play at the usual speed, in milliseconds. */
export const BEAT = 800;
/** How long the Play button has to itself before the first step, in milliseconds. */
const LEAD_IN = 50;

const end = () => (useSession.getState().plan?.view.steps.length ?? -1) + 1;
/** The timer for the next step, or 0 while paused. */
let beat = 0;

const turns = new Turns();
const showPlaying = () => usePlayhead.setState({ playing: beat !== 0 });
const showPosition = () => usePlayhead.setState({ at: lead.getState() });
const showFacts = () => usePlayhead.setState({ applied: lead.getState() });
const showInspector = () => usePlayhead.setState({ inspected: lead.getState() });

function go(to: number, wanted: boolean) {
  const at = Math.max(0, Math.min(end(), to));
  const { speed } = usePlayhead.getState();
  clearTimeout(beat);
  beat = wanted && at < end() ? setTimeout(() => go(at + 1, true), BEAT / speed) : 0;
  lead.setState(at);
  if (wanted) return turns.add(...(beat ? [] : [showPlaying]), showPosition, showFacts, showInspector);
  turns.clear();
  usePlayhead.setState({ at, applied: at, inspected: at, playing: false });
}

export const seek = (to: number) => go(to, false);
export const stepBy = (steps: number) => seek(lead.getState() + steps);
export const select = (selected: string | null) =>
  usePlayhead.setState((now) => (now.selected === selected ? now : { selected }));

export function togglePlay() {
  const at = lead.getState();
  if (beat) return seek(at);
  beat = setTimeout(() => go(at >= end() ? 1 : at + 1, true), LEAD_IN);
  turns.add(showPlaying);
}

const stepsOf = ({ plan }: Session) => plan?.view.steps.map(({ label }) => label).join("\n");

// Playing goes on through edits that leave the steps as they were, such as those of a busy script.
useSession.subscribe((now, before) => {
  if (now.opened !== before.opened) select(null);
  if (now.plan !== before.plan && stepsOf(now) !== stepsOf(before)) seek(0);
});

/** The index of the selected step in the plan, or `null` if no step is selected. */
export function useSelectedStep(): number | null {
  const selected = usePlayhead((playhead) => playhead.selected);
  const nodes = useSession((session) => session.plan?.drawing.nodes);
  const index = nodes?.findIndex((node) => node.id === selected && node.step !== null) ?? -1;
  return index < 0 ? null : index;
}
