// Finds what lies in a part of a large drawing, without looking through the rest.

import Flatbush from "flatbush";
import type { DrawnLabel } from "../../bindings";
import type { Box, Scene } from "./geometry";

export const labelBox = ({ x, y, width }: DrawnLabel): Box => ({ x: x - width / 2, y: y - 7, width, height: 14 });

/** The indexes of the items that meet an area and pass a test, in order, so that every tile stacks them alike. */
type Find = (area: Box, test?: (index: number) => boolean) => Uint32Array;

function indexOf(boxes: Box[]): Find {
  if (boxes.length === 0) return () => new Uint32Array();
  const tree = new Flatbush(boxes.length);
  for (const { x, y, width, height } of boxes) tree.add(x, y, x + width, y + height);
  tree.finish();
  return ({ x, y, width, height }, test) => new Uint32Array(tree.search(x, y, x + width, y + height, test)).sort();
}

export function finderOf({ drawing, edgeBoxes }: Scene) {
  const labelled = drawing.edges.flatMap(({ label }, edge) => (label ? { label, edge } : []));
  const findLabels = indexOf(labelled.map(({ label }) => labelBox(label)));
  return {
    nodes: indexOf(drawing.nodes),
    edges: indexOf(edgeBoxes),
    /** The test is of a label's edge. */
    labels: (area: Box, test: (edge: number) => boolean) =>
      [...findLabels(area)].flatMap((index) => {
        const found = labelled[index];
        return found && test(found.edge) ? found.label : [];
      }),
  };
}

export type Finder = ReturnType<typeof finderOf>;
