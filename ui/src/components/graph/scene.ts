// A drawing as it should look at one moment.

import type { Drawing, DrawnNode } from "../../bindings";
import type { Finder } from "./finder";

export type NodeState = "done" | "active" | "dim" | "match";

export type StateOf = (node: DrawnNode, index: number) => NodeState | undefined;

export interface Scene {
  drawing: Drawing;
  find: Finder;
  /** Of each node. */
  states: (NodeState | undefined)[];
  /** The index of a node, or -1. */
  selected: number;
}

/** The indexes of the nodes and edges that may look different in two scenes of one drawing. */
export function restyled(now: Scene, before: Scene): Record<"nodes" | "edges", number[]> {
  const nodes = now.selected === before.selected ? [] : [now.selected, before.selected].filter((index) => index >= 0);
  if (now.states !== before.states)
    for (let index = 0; index < now.states.length; index++)
      if (now.states[index] !== before.states[index]) nodes.push(index);
  return { nodes, edges: nodes.flatMap(now.find.edgesAt) };
}
