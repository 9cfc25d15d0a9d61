// What playing has made of each fact.

import { create } from "zustand";
import type { ChangeView, PlanView } from "../bindings";
import { usePlayhead } from "./playhead";
import { useSession } from "./store";

/** What changes as the playhead moves on to `at`, in order. */
export function changesAt(plan: PlanView, at: number): ChangeView[] {
  const step = plan.steps[at - 1];
  const landed = (landings: PlanView["landed"]) => landings.flatMap((landing) => landing.changes);
  if (step) return [...landed(step.landed_before), ...step.changes, ...landed(step.landed_after)];
  return at > plan.steps.length ? landed(plan.landed) : [];
}

/** `latest` says whether the step at the playhead made the change. */
type Played = ChangeView & { step: number; latest: boolean };

const lastChanges = new Map<string, Played>();
/** How far `lastChanges` has been read. */
const useRead = create<{ plan?: PlanView; at: number }>(() => ({ at: 0 }));

function read() {
  const [plan, { applied: at }, before] = [
    useSession.getState().plan?.view,
    usePlayhead.getState(),
    useRead.getState(),
  ];
  if (at === before.at && (at === 0 || plan === before.plan)) return;
  // Moving on reads the last step again, as it is no longer the latest.
  const from = plan === before.plan && at > before.at ? before.at : 0;
  if (from === 0) lastChanges.clear();
  for (let step = from; plan && step <= at; step++)
    for (const change of changesAt(plan, step)) lastChanges.set(change.fact, { ...change, step, latest: step === at });
  useRead.setState({ plan, at });
}
usePlayhead.subscribe(read);
useSession.subscribe(read);

/** The last change that playing has made to a fact. */
export const usePlayed = (fact: string) => useRead(() => lastChanges.get(fact));
