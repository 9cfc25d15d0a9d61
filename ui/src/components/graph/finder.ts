// Finds what lies in a part of a drawing, or at one node, without looking through the rest.

import Flatbush from "flatbush";
import type { Drawing } from "../../bindings";
import { type Box, boxOf, labelBox } from "./geometry";

/** The indexes of the items that meet an area and pass a test, in order, so that every tile stacks them alike. */
type Find = (area: Box, test?: (index: number) => boolean) => Uint32Array;

function treeOf(boxes: Box[]): Find {
  if (boxes.length === 0) return () => new Uint32Array();
  const tree = new Flatbush(boxes.length);
  for (const { x, y, width, height } of boxes) tree.add(x, y, x + width, y + height);
  tree.finish();
  return ({ x, y, width, height }, test) => new Uint32Array(tree.search(x, y, x + width, y + height, test)).sort();
}

/** Each tree is built on first use, so a drawing that is shown whole has none. */
function lazily(boxes: () => Box[]): Find {
  let find: Find | undefined;
  return (area, test) => (find ??= treeOf(boxes()))(area, test);
}

export function finderOf({ nodes, edges }: Drawing) {
  const labelled = edges.flatMap(({ label }, edge) => (label ? { label, edge } : []));
  const findLabels = lazily(() => labelled.map(({ label }) => labelBox(label)));
  const touching = nodes.map((): number[] => []);
  edges.forEach(({ from, to }, index) => {
    touching[from]?.push(index);
    touching[to]?.push(index);
  });
  return {
    nodes: lazily(() => nodes),
    edges: lazily(() => edges.map(boxOf)),
    /** The test is of a label's edge. */
    labels: (area: Box, test: (edge: number) => boolean) =>
      [...findLabels(area)].flatMap((index) => {
        const found = labelled[index];
        return found && test(found.edge) ? found.label : [];
      }),
    edgesAt: (node: number) => touching[node] ?? [],
  };
}

export type Finder = ReturnType<typeof finderOf>;
