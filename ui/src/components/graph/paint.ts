// Paints part of a drawing on a canvas, with less detail the further out it is.

import { useTheme } from "../../app/theme";
import type { DrawnNode, Tone } from "../../bindings";
import { READABLE } from "./camera";
import type { Finder } from "./finder";
import { arrowOf, type Box, grown, labelBox, trace } from "./geometry";
import type { NodeState, Scene } from "./scene";

/** Past this many edges in view, they are a haze, and an even sample of them looks the same. */
const MOST_EDGES = 700;

const known = new Map<string, string>();

/** The value of a design token. Each is read once, since reading makes the page work out all its styles. */
export function token(name: string): string {
  const key = `${useTheme.getState()} ${name}`;
  if (!known.has(key)) known.set(key, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`));
  return known.get(key) ?? "";
}

const isPlain = (tone: Tone) => tone === "plain" || tone === "muted";

/** One edge in this many is painted. */
export const strideOf = (find: Finder, view: Box) => Math.ceil(find.edges(view).length / MOST_EDGES) || 1;

/** What a set of tiles is painted for. */
export interface Painting {
  scene: Scene;
  zoom: number;
  stride: number;
}

/** Badges, arrowheads and thick lines reach beyond their boxes. */
export const reach = (part: Box, zoom: number) => grown(part, 16 + 2 / zoom);

/** The pen already maps the drawing's coordinates to the canvas. */
export function paint(pen: CanvasRenderingContext2D, { scene, zoom, stride }: Painting, part: Box) {
  const { drawing, find, states, selected } = scene;
  const [near, view] = [zoom >= READABLE / 2, reach(part, zoom)];
  const isChosen = (index: number) => drawing.edges[index]?.from === selected || drawing.edges[index]?.to === selected;
  const isSampled = (index: number) => index % stride === 0 || isChosen(index);
  const edges = find.edges(view, isSampled);
  for (const index of [...edges.filter((index) => !isChosen(index)), ...edges.filter(isChosen)]) {
    const [edge, chosen] = [drawing.edges[index], isChosen(index)];
    if (!edge) continue;
    const [from, to] = [states[edge.from], states[edge.to]];
    const lit = chosen || from === "active";
    pen.strokeStyle = pen.fillStyle = token(lit ? "accent" : isPlain(edge.tone) ? "edge" : edge.tone);
    pen.globalAlpha = lit ? 1 : from === "dim" || to === "dim" ? 0.15 : near ? 0.7 : 0.3;
    // A line of one pixel takes the rasteriser's quick path.
    pen.lineWidth = (lit ? 2 : 1) / zoom;
    pen.setLineDash(edge.dashed && near ? [4, 4] : []);
    pen.beginPath();
    if (near) trace(edge, drawing.down, pen);
    else edge.points.forEach(([x, y]) => pen.lineTo(x, y));
    pen.stroke();
    if (!near) continue;
    pen.beginPath();
    arrowOf(edge, drawing.down).forEach(([x, y]) => pen.lineTo(x, y));
    pen.fill();
  }
  pen.setLineDash([]);
  pen.globalAlpha = 1;
  pen.font = `10px ${token("mono")}`;
  for (const label of near ? find.labels(view, isSampled) : []) {
    const box = labelBox(label);
    pen.fillStyle = token("canvas");
    pen.fillRect(box.x, box.y, box.width, box.height);
    pen.fillStyle = token("muted");
    pen.fillText(label.text, box.x + 3, label.y + 3.5);
  }
  let fill = "";
  find.nodes(view).forEach((index) => {
    const node = drawing.nodes[index];
    if (!node) return;
    const state = states[index];
    const lit = index === selected || state === "active" || state === "match";
    const tone = lit ? "accent" : state === "done" ? "good" : node.tone;
    if (near) return paintNode(pen, node, tone, state);
    const colour = token(state === "dim" ? "line" : isPlain(tone) ? "edge" : tone);
    if (colour !== fill) pen.fillStyle = fill = colour;
    pen.fillRect(node.x, node.y, Math.max(node.width, 1.5 / zoom), Math.max(node.height, 1.5 / zoom));
  });
}

function paintNode(pen: CanvasRenderingContext2D, node: DrawnNode, tone: Tone, state?: NodeState) {
  const { x, y, width, height, badge } = node;
  pen.globalAlpha = state === "dim" ? 0.3 : 1;
  pen.fillStyle = token(isPlain(tone) ? "raised" : `${tone}-tint`);
  pen.strokeStyle = token(isPlain(tone) ? "line-strong" : tone);
  pen.lineWidth = 1;
  pen.beginPath();
  pen.roundRect(x, y, width, height, node.shape === "pill" ? height / 2 : 7);
  pen.fill();
  pen.stroke();
  const left = x + (node.mark ? 33 : 12);
  pen.fillStyle = token(tone === "muted" ? "muted" : "text");
  pen.font = `12px ${token("mono")}`;
  pen.fillText(node.label, left, y + (node.detail ? 17.5 : height / 2 + 4.2));
  pen.fillStyle = token("muted");
  pen.font = `10px ${token("mono")}`;
  if (node.detail) pen.fillText(node.detail, left, y + 31.5);
  const mark = state === "done" ? "✓" : state === "active" ? "▶" : node.mark;
  if (node.mark) pen.fillText(mark, x + 18 - mark.length * 3, y + height / 2 + 3.5);
  if (!badge) return;
  pen.fillStyle = token(isPlain(badge.tone) ? "muted" : badge.tone);
  pen.fillText(badge.text, x + width - badge.width, y - 3);
}
