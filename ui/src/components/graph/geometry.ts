// Boxes and curves of a drawing, shared by the elements and the canvas.

import type { Drawing, DrawnEdge, DrawnLabel, DrawnNode } from "../../bindings";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

type Pen = Pick<Path2D, "moveTo" | "bezierCurveTo">;

/** Draws an edge as curves that leave and reach each of its points along the flow. */
export function trace({ points }: DrawnEdge, down: boolean, pen: Pen) {
  points.forEach(([x, y], index) => {
    const from = points[index - 1];
    if (!from) pen.moveTo(x, y);
    else if (down) pen.bezierCurveTo(from[0], (from[1] + y) / 2, x, (from[1] + y) / 2, x, y);
    else pen.bezierCurveTo((from[0] + x) / 2, from[1], (from[0] + x) / 2, y, x, y);
  });
}

export function pathOf(edge: DrawnEdge, down: boolean): string {
  let path = "";
  trace(edge, down, {
    moveTo: (...to) => (path += `M${to.join()}`),
    bezierCurveTo: (...to) => (path += `C${to.join()}`),
  });
  return path;
}

/** The three corners of an edge's arrowhead. */
export function arrowOf({ points }: DrawnEdge, down: boolean): [number, number][] {
  const [from, to] = points.slice(-2);
  if (!from || !to) return [];
  const [x, y] = to;
  const back = 6 * Math.sign(down ? from[1] - y : from[0] - x);
  return down ? [to, [x - 3.5, y + back], [x + 3.5, y + back]] : [to, [x + back, y - 3.5], [x + back, y + 3.5]];
}

/** An edge from a node to itself has no points, and gets an empty box. */
export function boxOf({ points }: DrawnEdge): Box {
  let [left, top] = points[0] ?? [0, 0];
  let [right, bottom] = [left, top];
  for (const [x, y] of points) {
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export const labelBox = ({ x, y, width }: DrawnLabel): Box => ({ x: x - width / 2, y: y - 7, width, height: 14 });

export function grown({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function around(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

export function contains(outer: Box, { x, y, width, height }: Box): boolean {
  return x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;
}

export function meets(a: Box, b: Box): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

/** The nearest node in the direction of an arrow key, preferring those straight ahead. */
export function neighbour(drawing: Drawing, from: DrawnNode, [dx, dy]: [number, number]): DrawnNode | undefined {
  let best: [number, DrawnNode | undefined] = [Infinity, undefined];
  for (const node of drawing.nodes) {
    const [x, y] = [
      node.x + node.width / 2 - from.x - from.width / 2,
      node.y + node.height / 2 - from.y - from.height / 2,
    ];
    const [ahead, aside] = [x * dx + y * dy, Math.abs(x * dy + y * dx)];
    if (ahead > 2 && ahead + aside * 3 < best[0]) best = [ahead + aside * 3, node];
  }
  return best[1];
}
