// A small drawing, where each node is an element that can slide, fade and be found by tests. React is left out, so that
// a step of playing or a move of the camera costs only what it changes.

import type { Drawing, DrawnEdge, DrawnNode } from "../../bindings";
import { type Camera, READABLE } from "./camera";
import { type Box, contains, grown } from "./geometry";
import { Layer } from "./layer";
import { restyled, type Scene } from "./scene";
import { div, edgeShape, labelShape, nodeShape, set, svg } from "./shapes";

/** Of a drawing with more nodes, only what is near the view is made. */
const MOST_AT_ONCE = 100;

function nodeState({ states, selected }: Scene, index: number) {
  return index === selected ? `${states[index] ?? ""} selected`.trim() : (states[index] ?? null);
}

function edgeState({ states, selected }: Scene, _: number, { from, to }: DrawnEdge) {
  const state = states[from];
  if (state === "active") return state;
  if (from === selected || to === selected) return "selected";
  return state === "dim" || states[to] === "dim" ? "dim" : state === "done" ? state : null;
}

export class Elements {
  private lines = new Layer(svg("g", {}), edgeShape, edgeState);
  private dropped = div("");
  private labels = new Layer(div(""), labelShape, edgeState);
  private nodes = new Layer(div(""), nodeShape, nodeState, (node) => node.id);
  private scene?: Scene;
  /** What is on show: the view with a margin, or with `null`, everything. */
  private area: Box | null = null;

  constructor(private sheet: HTMLElement) {
    sheet.append(svg("svg", {}, this.lines.parent), this.dropped, this.labels.parent, this.nodes.parent);
    this.dropped.addEventListener("animationend", this.endFading);
  }

  show(scene: Scene, { x, y, zoom, path }: Camera) {
    const before = this.scene;
    this.scene = scene;
    this.sheet.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
    this.sheet.classList.toggle("far", zoom < READABLE / 2);
    if (scene.drawing !== before?.drawing) {
      if (before) this.drop(before.drawing, scene.drawing);
      return this.cover(scene, path);
    }
    if (scene !== before) {
      const { nodes, edges } = restyled(scene, before);
      this.nodes.mark(scene, nodes);
      this.lines.mark(scene, edges);
      this.labels.mark(scene, edges);
    }
    if (this.area && (!contains(this.area, path) || this.area.width > 2 * path.width)) this.cover(scene, path);
  }

  private cover(scene: Scene, view: Box) {
    const { nodes, edges } = scene.drawing;
    const area = (this.area = nodes.length > MOST_AT_ONCE ? grown(view, view.width / 12) : null);
    const near = [...(area ? scene.find.edges(area) : edges.keys())];
    this.lines.show(scene, edges, near);
    this.labels.show(
      scene,
      edges,
      near.filter((index) => edges[index]?.label),
    );
    this.nodes.show(scene, nodes, area ? scene.find.nodes(area) : nodes.keys());
  }

  /** The steps that a new plan has dropped fade out where they were. */
  private drop(before: Drawing, { nodes }: Drawing) {
    const kept = new Set(nodes.map((node) => node.id));
    const gone = nodes.some((node) => node.change) ? before.nodes.filter(({ id, step }) => step && !kept.has(id)) : [];
    const ghost = (node: DrawnNode) => {
      const element = nodeShape.make();
      nodeShape.fill(element, node, before.down);
      set(element, "data-node", null);
      set(element, "data-step", null);
      set(element, "data-change", "dropped");
      return element;
    };
    this.dropped.replaceChildren(...gone.map(ghost));
    // Painting them would hold up the answer to the next click.
    if (gone.length > 0) addEventListener("pointerdown", this.endFading, { capture: true, once: true });
  }

  private endFading = () => this.dropped.replaceChildren();
}
