// Which step of the plan is selected, and how far it has been played. Playing never writes, and makes no calls.

import { useSyncExternalStore } from "react";
import { create } from "zustand";
import type { ChangeView, PlanView } from "../bindings";
import { type Session, useSession } from "./store";

interface Playhead {
  /** How many steps have been taken. One more than there are steps means that the goal has been reached. */
  at: number;
  playing: boolean;
  speed: number;
  /** The id of a node of the plan's drawing. */
  selected: string | null;
}

export const usePlayhead = create<Playhead>(() => ({ at: 0, playing: false, speed: 1, selected: null }));

/** How long one step takes to play at the usual speed, in milliseconds. */
export const BEAT = 800;

const end = () => (useSession.getState().plan?.view.steps.length ?? -1) + 1;
let timer = 0;

function go(to: number, playing: boolean) {
  const at = Math.max(0, Math.min(end(), to));
  clearTimeout(timer);
  usePlayhead.setState({ at, playing: playing && at < end() });
  if (playing && at < end()) timer = setTimeout(() => go(at + 1, true), BEAT / usePlayhead.getState().speed);
}

export const seek = (to: number) => go(to, false);
export const stepBy = (steps: number) => seek(usePlayhead.getState().at + steps);
export const select = (selected: string | null) =>
  usePlayhead.setState((now) => (now.selected === selected ? now : { selected }));

export function togglePlay() {
  const { at, playing } = usePlayhead.getState();
  if (playing) seek(at);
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

const changesByFact = new WeakMap<PlanView, Map<string, (ChangeView & { step: number })[]>>();

function changesOf(plan: PlanView, fact: string) {
  if (!changesByFact.has(plan)) {
    const steps = Array.from({ length: plan.steps.length + 1 }, (_, index) => index + 1);
    const all = steps.flatMap((step) => changesAt(plan, step).map((change) => ({ ...change, step })));
    changesByFact.set(
      plan,
      Map.groupBy(all, (change) => change.fact),
    );
  }
  return changesByFact.get(plan)?.get(fact);
}

/** The last change that playing has made to a fact, and whether the step at the playhead made it. */
export function usePlayed(fact: string) {
  const change = useSyncExternalStore(onPlay, () => {
    const [plan, { at }] = [useSession.getState().plan?.view, usePlayhead.getState()];
    return plan && at > 0 ? changesOf(plan, fact)?.findLast(({ step }) => step <= at) : undefined;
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
