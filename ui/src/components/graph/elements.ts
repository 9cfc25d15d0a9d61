// A small drawing, where each node is an element that can slide, fade and be found by tests. React is left out, so that
// a step of playing or a move of the camera costs only what it changes.

import type { Drawing, DrawnEdge, DrawnNode } from "../../bindings";
import { type Camera, READABLE } from "./camera";
import { type Box, contains, grown, meets, type Scene } from "./geometry";
import { div, edgeShape, labelShape, nodeShape, pulseShape, set, type Shape, svg } from "./shapes";

/** Of a drawing with more nodes, only what is near the view is made. */
const MOST_AT_ONCE = 100;

type Key = string | number;

/** The shapes of one kind. An item keeps its element for as long as its key is shown. */
class Layer<Item> {
  private shown = new Map<Key, Shape<Item> & { item?: Item; state?: string | null }>();

  constructor(
    readonly parent: Element,
    private make: () => Shape<Item>,
  ) {}

  show(items: Map<Key, Item>, down: boolean) {
    for (const [key, { element }] of this.shown) {
      if (items.has(key)) continue;
      element.remove();
      this.shown.delete(key);
    }
    for (const [key, item] of items) {
      const known = this.shown.get(key);
      if (known?.item === item) continue;
      const shape = known ?? this.make();
      shape.fill(item, down);
      this.shown.set(key, Object.assign(shape, { item }));
      if (!known) this.parent.append(shape.element);
    }
  }

  /** A state is words for the style sheet, such as "done selected". */
  mark(stateOf: (item: Item) => string | null) {
    for (const shape of this.shown.values()) {
      const state = shape.item ? stateOf(shape.item) : null;
      if (state !== (shape.state ?? null)) set(shape.element, { "data-state": (shape.state = state) });
    }
  }
}

export class Elements {
  private lines = new Layer(svg("g"), edgeShape);
  private pulses = new Layer(svg("g"), pulseShape);
  private dropped = div("");
  private labels = new Layer(div(""), labelShape);
  private nodes = new Layer(div(""), nodeShape);
  private scene?: Scene;
  /** What has been made: the view with a margin, or with `null`, everything. */
  private area: Box | null = null;
  private edges: [number, DrawnEdge][] = [];

  constructor(private sheet: HTMLElement) {
    sheet.append(svg("svg", this.lines.parent, this.pulses.parent), this.dropped);
    sheet.append(this.labels.parent, this.nodes.parent);
    this.dropped.addEventListener("animationend", () => this.dropped.replaceChildren());
  }

  show(scene: Scene, { x, y, zoom, view }: Camera) {
    const [before, { drawing }] = [this.scene, scene];
    const isNew = drawing !== before?.drawing;
    const moved = this.area && (!contains(this.area, view) || this.area.width > 2 * view.width);
    this.scene = scene;
    this.sheet.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
    this.sheet.classList.toggle("far", zoom < READABLE / 2);
    if (isNew && before) this.drop(before.drawing, drawing);
    if (isNew || moved) this.make(scene, drawing.nodes.length > MOST_AT_ONCE ? grown(view, view.width / 12) : null);
    if (scene !== before || moved) this.mark(scene);
  }

  private make({ drawing: { nodes, edges, down }, edgeBoxes }: Scene, area: Box | null) {
    const isNear = (box?: Box) => !area || !box || meets(box, area);
    this.area = area;
    this.edges = [...edges.entries()].filter(([index]) => isNear(edgeBoxes[index]));
    this.lines.show(new Map(this.edges), down);
    this.labels.show(new Map(this.edges.filter(([, edge]) => edge.label)), down);
    this.nodes.show(new Map(nodes.filter(isNear).map((node) => [node.id, node])), down);
  }

  private mark({ drawing: { nodes, down }, stateOf, selected }: Scene) {
    const stateAt = (index: number) => nodes[index] && stateOf(nodes[index]);
    const edgeState = ({ from, to }: DrawnEdge) => {
      const state = stateAt(from);
      if (state === "active") return state;
      if (from === selected || to === selected) return "selected";
      return state === "dim" || stateAt(to) === "dim" ? "dim" : state === "done" ? state : null;
    };
    const nodeState = (node: DrawnNode) =>
      node === nodes[selected] ? `${stateOf(node) ?? ""} selected`.trim() : (stateOf(node) ?? null);
    this.lines.mark(edgeState);
    this.labels.mark(edgeState);
    this.nodes.mark(nodeState);
    this.pulses.show(new Map(this.edges.filter(([, { from }]) => stateAt(from) === "active")), down);
  }

  /** The steps that a new plan has dropped fade out where they were. */
  private drop(before: Drawing, { nodes }: Drawing) {
    const kept = new Set(nodes.map((node) => node.id));
    const gone = nodes.some((node) => node.change) ? before.nodes.filter(({ id, step }) => step && !kept.has(id)) : [];
    const ghost = (node: DrawnNode) => {
      const { element, fill } = nodeShape();
      fill(node, before.down);
      set(element, { "data-node": null, "data-step": null, "data-change": "dropped" });
      return element;
    };
    this.dropped.replaceChildren(...gone.map(ghost));
  }
}
