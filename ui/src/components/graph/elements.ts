// A small drawing, where each node is an element that can slide, fade and be found by tests. React is left out, so that
// a step of playing or a move of the camera costs only what it changes.

import type { Drawing, DrawnEdge, DrawnNode } from "../../bindings";
import { type Camera, READABLE } from "./camera";
import { type Box, contains, grown, meets, type Scene } from "./geometry";
import { div, edgeShape, labelShape, nodeShape, pulseShape, set, type Shape, svg } from "./shapes";

/** Of a drawing with more nodes, only what is near the view is made. */
const MOST_AT_ONCE = 100;

type Key = string | number;

/** The items that pass a test, by their key or else their index. */
function pick<Item>(items: Item[], test: (item: Item, index: number) => boolean, keyOf?: (item: Item) => Key) {
  const picked = new Map<Key, Item>();
  items.forEach((item, index) => test(item, index) && picked.set(keyOf?.(item) ?? index, item));
  return picked;
}

/** The shapes of one kind. An item keeps its element for as long as its key is shown. */
class Layer<Item> {
  private made = new Map<Key, Shape<Item> & { item?: Item; state?: string | null; hidden?: boolean }>();

  constructor(
    readonly parent: Element,
    private make: () => Shape<Item>,
  ) {}

  /** The others are removed or, with `keep`, hidden until the camera comes back to them. */
  show(items: Map<Key, Item>, down: boolean, keep = false) {
    this.made.forEach((shape, key) => {
      const hidden = !items.has(key);
      if (hidden && !keep) {
        shape.element.remove();
        this.made.delete(key);
      } else if (hidden !== !!shape.hidden) shape.element.toggleAttribute("hidden", (shape.hidden = hidden));
    });
    items.forEach((item, key) => {
      const known = this.made.get(key);
      if (known?.item === item) return;
      const shape = known ?? this.make();
      shape.fill(item, down);
      this.made.set(key, Object.assign(shape, { item }));
      if (!known) this.parent.append(shape.element);
    });
  }

  /** A state is words for the style sheet, such as "done selected". */
  mark(stateOf: (item: Item) => string | null) {
    this.made.forEach((shape) => {
      if (!shape.item || shape.hidden) return;
      const state = stateOf(shape.item);
      if (state !== (shape.state ?? null)) set(shape.element, { "data-state": (shape.state = state) });
    });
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
  private edges = new Map<Key, DrawnEdge>();

  constructor(private sheet: HTMLElement) {
    sheet.append(svg("svg", this.lines.parent, this.pulses.parent), this.dropped);
    sheet.append(this.labels.parent, this.nodes.parent);
    this.dropped.addEventListener("animationend", this.endFading);
  }

  show(scene: Scene, { x, y, zoom, view }: Camera) {
    const [before, { drawing }] = [this.scene, scene];
    const isNew = drawing !== before?.drawing;
    const moved = this.area && (!contains(this.area, view) || this.area.width > 2 * view.width);
    this.scene = scene;
    this.sheet.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
    this.sheet.classList.toggle("far", zoom < READABLE / 2);
    if (isNew && before) this.drop(before.drawing, drawing);
    if (isNew || moved) this.make(scene, view, !isNew);
    if (scene !== before || moved) this.mark(scene);
  }

  private make({ drawing: { nodes, edges, down }, edgeBoxes }: Scene, view: Box, keep: boolean) {
    const area = (this.area = nodes.length > MOST_AT_ONCE ? grown(view, view.width / 12) : null);
    const isNear = (box?: Box) => !area || !box || meets(box, area);
    this.edges = pick(edges, (_, index) => isNear(edgeBoxes[index]));
    this.lines.show(this.edges, down, keep);
    this.labels.show(
      pick(edges, ({ label }, index) => !!label && this.edges.has(index)),
      down,
      keep,
    );
    this.nodes.show(
      pick(nodes, isNear, (node) => node.id),
      down,
      keep,
    );
  }

  private mark({ drawing: { nodes, edges, down }, stateOf, selected }: Scene) {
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
    this.pulses.show(
      pick(edges, ({ from }, index) => this.edges.has(index) && stateAt(from) === "active"),
      down,
    );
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
    // Painting them would hold up the answer to the next click.
    if (gone.length > 0) addEventListener("pointerdown", this.endFading, { capture: true, once: true });
  }

  private endFading = () => this.dropped.replaceChildren();
}
