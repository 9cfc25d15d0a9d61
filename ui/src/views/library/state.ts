// What the Library view shows. `editing.ts` keeps it up to date.

import { create } from "zustand";
import type { FileState, Form, Item, Meaning, Mention, Mistake, TestRun } from "../../bindings";

export type PanelTab = "problems" | "tests" | "uses" | "plan";

export interface Editing {
  /** Whose files are being edited: the open workspace's, or those that couldn't be opened. */
  of: "workspace" | "broken" | null;
  revision: number;
  pddl: boolean;
  files: FileState[];
  outline: Item[];
  /** The path of the file on show. */
  file: string;
  graph: boolean;
  panel: PanelTab;
  /** The selected item. */
  form: Form | null;
  /** Of the name at the cursor. */
  meaning: Meaning | null;
  mistakes: Mistake[];
  tests: TestRun[];
  /** The revision that `tests` are for. */
  tested: number;
  uses: Mention[] | null;
}

export const useEditing = create<Editing>(() => ({
  of: null,
  revision: 0,
  pddl: false,
  files: [],
  outline: [],
  file: "",
  graph: false,
  panel: "problems",
  form: null,
  meaning: null,
  mistakes: [],
  tests: [],
  tested: 0,
  uses: null,
}));

/** Each section that has items: its heading, and what one item is called. */
export const sections: Record<string, [string, string]> = {
  objects: ["Objects", "type of object"],
  facts: ["Facts", "fact"],
  rules: ["Rules", "rule"],
  costs: ["Costs", "cost"],
  worlds: ["Worlds", "world"],
  actions: ["Actions", "action"],
  goals: ["Goals", "goal"],
  hazards: ["Hazards", "hazard"],
  advisories: ["Advisories", "advisory"],
  critics: ["Critics", "critic"],
  corrections: ["Corrections", "correction"],
  tests: ["Tests", "test"],
};

export const nounOf = (section: string) => sections[section]?.[1] ?? section;

/** The id of an item's node in the library's graph. */
export const nodeOf = ({ section, name }: Item) => `${section}/${name}`;
