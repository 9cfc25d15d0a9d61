// Where each folder under `views/` puts its parts, from its `register.ts`, and how one view leads to another.

import type { ComponentType } from "react";
import { create } from "zustand";

export interface View {
  id: string;
  title: string;
  order: number;
  component: ComponentType;
  /** Shown in its tab, after the title. */
  badge?: ComponentType;
}

/** The main views. A hidden one keeps its state, but its effects end, and run again when it is shown. */
export const views: View[] = [];
/** The tabs of the Plan view. Each is mounted only while it is shown. */
export const planTabs: View[] = [];

function add(list: View[], view: View) {
  list.push(view);
  list.sort((a, b) => a.order - b.order);
}

export const registerView = (view: View) => add(views, view);
export const registerPlanTab = (tab: View) => add(planTabs, tab);

/**
 * - `start`: buttons on the Start view.
 * - `unopened`: buttons on the dialog that says why files couldn't be opened.
 * - `toolbar`: the right of the top bar. Mounted for as long as a workspace is open.
 * - `plan.actions`: the right of the Plan view's tab bar.
 * - `plan.summary`, `plan.step`: sections of the inspector, for the whole plan and for the selected step.
 */
type SlotName = "start" | "unopened" | "toolbar" | "plan.actions" | "plan.summary" | "plan.step";

const slots: { name: SlotName; component: ComponentType }[] = [];

export function registerSlot(name: SlotName, component: ComponentType) {
  slots.push({ name, component });
}

export function Slot({ name }: { name: SlotName }) {
  return slots.map((slot, index) => slot.name === name && <slot.component key={index} />);
}

/** A place in a library's files. Lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

interface Navigation {
  view: string;
  planTab: string;
  /** The place that the Library view has yet to show. */
  source: Place | null;
  /** The fact whose history the Runs view has yet to show. */
  history: string | null;
}

export const useNavigation = create<Navigation>(() => ({
  view: "plan",
  planTab: "graph",
  source: null,
  history: null,
}));

export const showView = (view: string) => useNavigation.setState({ view });
export const showPlanTab = (planTab: string) => useNavigation.setState({ view: "plan", planTab });
export const showSource = (place: Place) => useNavigation.setState({ view: "library", source: place });
export const showHistory = (fact: string) => useNavigation.setState({ view: "runs", history: fact });
