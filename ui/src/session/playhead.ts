// Which step of the plan is selected, and how far it has been played. Playing never writes, and makes no calls.

import { useSyncExternalStore } from "react";
import { create, createStore } from "zustand";
import type { ChangeView, PlanView } from "../bindings";
import { type Session, useSession } from "./store";
import { Turns } from "./turns";

interface Playhead {
  /** How many steps have been taken. One more than there are steps means that the goal has been reached. */
  at: number;
  /** `at`, for the inspector. */
  inspected: number;
  playing: boolean;
  speed: number;
  /** The id of a node of the plan's drawing. */
  selected: string | null;
}

export const usePlayhead = create<Playhead>(() => ({ at: 0, inspected: 0, playing: false, speed: 1, selected: null }));

/** The playhead's `at`, for the graph. In playing it moves first, and the rest follow a frame apart. */
export const lead = createStore<number>(() => 0);

/** How long one step takes to play at the usual speed, in milliseconds. */
export const BEAT = 800;

const end = () => (useSession.getState().plan?.view.steps.length ?? -1) + 1;
/** The timer for the next step, or 0 while paused. */
let beat = 0;

const turns = new Turns();
const showPlaying = () => usePlayhead.setState({ playing: beat !== 0 });
const showPanes = () => usePlayhead.setState({ at: lead.getState() });
const showInspector = () => usePlayhead.setState({ inspected: lead.getState() });

function go(to: number, wanted: boolean) {
  const at = Math.max(0, Math.min(end(), to));
  const { playing, speed } = usePlayhead.getState();
  if (!beat || !wanted) turns.clear();
  clearTimeout(beat);
  beat = wanted && at < end() ? setTimeout(() => go(at + 1, true), BEAT / speed) : 0;
  lead.setState(at);
  if (wanted) return turns.add(...(playing && beat ? [] : [showPlaying]), showPanes, showInspector);
  usePlayhead.setState({ at, inspected: at, playing: false });
}

export const seek = (to: number) => go(to, false);
export const stepBy = (steps: number) => seek(lead.getState() + steps);
export const select = (selected: string | null) =>
  usePlayhead.setState((now) => (now.selected === selected ? now : { selected }));

export function togglePlay() {
  const at = lead.getState();
  if (beat) seek(at);
  else go(at >= end() ? 1 : at + 1, true);
}

const stepsOf = ({ plan }: Session) => plan?.view.steps.map(({ label }) => label).join("\n");

// Playing goes on through edits that leave the steps as they were, such as those of a busy script.
useSession.subscribe((now, before) => {
  if (now.opened !== before.opened) select(null);
  if (now.plan !== before.plan && stepsOf(now) !== stepsOf(before)) seek(0);
});

/** What changes as the playhead moves on to `at`, in order. */
export function changesAt(plan: PlanView, at: number): ChangeView[] {
  const step = plan.steps[at - 1];
  const landed = (landings: PlanView["landed"]) => landings.flatMap((landing) => landing.changes);
  if (step) return [...landed(step.landed_before), ...step.changes, ...landed(step.landed_after)];
  return at > plan.steps.length ? landed(plan.landed) : [];
}

type Played = ChangeView & { step: number };

/** Each plan's changes by fact, read only as far as it has been played. */
const indexes = new WeakMap<PlanView, { through: number; byFact: Map<string, Played[]> }>();

function lastChange(plan: PlanView, fact: string, at: number): Played | undefined {
  const index = indexes.get(plan) ?? { through: 0, byFact: new Map<string, Played[]>() };
  if (index.through === 0) indexes.set(plan, index);
  while (index.through < at) {
    const step = ++index.through;
    for (const change of changesAt(plan, step)) {
      const known = index.byFact.get(change.fact) ?? [];
      known.push({ ...change, step });
      index.byFact.set(change.fact, known);
    }
  }
  return index.byFact.get(fact)?.findLast(({ step }) => step <= at);
}

/** The last change that playing has made to a fact, and whether the step at the playhead made it. */
export function usePlayed(fact: string) {
  const change = useSyncExternalStore(onPlay, () => {
    const [plan, { at }] = [useSession.getState().plan?.view, usePlayhead.getState()];
    return plan && at > 0 ? lastChange(plan, fact, at) : undefined;
  });
  const latest = usePlayhead(({ at }) => at === change?.step);
  return change && { ...change, latest };
}

function onPlay(listener: () => void) {
  const stops = [usePlayhead.subscribe(listener), useSession.subscribe(listener)];
  return () => stops.forEach((stop) => stop());
}

/** The index of the selected step in the plan, or `null` if no step is selected. */
export function useSelectedStep(): number | null {
  const selected = usePlayhead((playhead) => playhead.selected);
  const nodes = useSession((session) => session.plan?.drawing.nodes);
  const index = nodes?.findIndex((node) => node.id === selected && node.step !== null) ?? -1;
  return index < 0 ? null : index;
}
