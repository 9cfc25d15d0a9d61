// The elements of one kind in a small drawing: its nodes, its edges or its labels.

import type { Drawing } from "../../bindings";
import type { Scene } from "./scene";
import { set, type Shape } from "./shapes";

export class Layer<Item> {
  private drawing?: Drawing;
  private items: Item[] = [];
  /** By key. An item keeps its element from one drawing to the next. */
  private made = new Map<string | number, HTMLElement>();
  /** By index. The rest of what was made is hidden until the camera comes back to it. */
  private shown = new Map<number, HTMLElement>();

  constructor(
    readonly parent: Element,
    private shape: Shape<Item>,
    /** Words for the style sheet, such as "done selected". */
    private stateOf: (scene: Scene, index: number, item: Item) => string | null,
    private keyOf: (item: Item, index: number) => string | number = (_, index) => index,
  ) {}

  /** Shows the items at these indexes, and no others. */
  show(scene: Scene, items: Item[], indexes: Iterable<number>) {
    const before = this.shown;
    const spare = scene.drawing === this.drawing ? undefined : this.made;
    if (spare) {
      [this.drawing, this.items] = [scene.drawing, items];
      this.made = new Map();
      before.clear();
    }
    this.shown = new Map();
    for (const index of indexes) {
      const element = before.get(index) ?? this.bring(scene, index, spare);
      if (element) this.shown.set(index, element);
      before.delete(index);
    }
    before.forEach((element) => element.toggleAttribute("hidden", true));
    spare?.forEach((element) => element.remove());
  }

  mark(scene: Scene, indexes: number[]) {
    indexes.forEach((index) => this.restate(scene, index, this.shown.get(index)));
  }

  private restate(scene: Scene, index: number, element?: HTMLElement) {
    const item = this.items[index];
    if (element && item) set(element, "data-state", this.stateOf(scene, index, item));
  }

  private bring(scene: Scene, index: number, spare?: Layer<Item>["made"]) {
    const item = this.items[index];
    if (!item) return;
    const key = this.keyOf(item, index);
    let element = this.made.get(key);
    if (!element) {
      element = spare?.get(key) ?? this.shape.make();
      spare?.delete(key);
      this.shape.fill(element, item, scene.drawing.down);
      this.made.set(key, element);
    }
    this.restate(scene, index, element);
    if (element.parentNode) element.toggleAttribute("hidden", false);
    else this.parent.append(element);
    return element;
  }
}
