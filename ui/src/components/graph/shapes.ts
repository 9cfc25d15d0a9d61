// The elements of one node, edge or label. Only edges are SVG: WebKit lays out all of an SVG's text again on any
// change, which takes several frames.

import type { DrawnEdge, DrawnNode } from "../../bindings";
import { arrowOf, labelBox, pathOf } from "./geometry";

export interface Shape<Item> {
  make: () => HTMLElement;
  /** `down` says whether edges come in from above. */
  fill: (element: HTMLElement, item: Item, down: boolean) => void;
}

export function div(className: string, ...children: Element[]): HTMLElement {
  const element = Object.assign(document.createElement("div"), { className });
  element.append(...children);
  return element;
}

export function svg(tag: string, attributes: Record<string, string>, ...children: Element[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Touches the attribute only if it changes, since that costs a restyle. */
export function set(element: Element, name: string, value: string | null) {
  if (element.getAttribute(name) === value) return;
  if (value === null) element.removeAttribute(name);
  else element.setAttribute(name, value);
}

function write(element: Element, text: string) {
  if (element.textContent !== text) element.textContent = text;
}

const blank = {
  node: div("node", div("mark"), div("words", div("label"), div("detail")), div("tag")),
  /** The pulse is a dot that travels along the edge while its step plays. */
  edge: svg(
    "g",
    { class: "edge" },
    svg("path", {}),
    svg("polygon", {}),
    svg("path", { class: "pulse", pathLength: "100" }),
  ),
  label: div("edge-label"),
};
const copy = (kind: keyof typeof blank) => blank[kind].cloneNode(true) as HTMLElement;

export const nodeShape: Shape<DrawnNode> = {
  make: () => copy("node"),
  fill(element, node, down) {
    const { x, y, width, height, mark, badge } = node;
    set(element, "class", `node ${node.shape}`);
    set(element, "title", node.title);
    set(element, "data-node", node.id);
    set(element, "data-step", node.step);
    set(element, "data-change", node.change);
    set(element, "data-tone", node.tone);
    element.style.transform = `translate(${x}px, ${y}px)`;
    element.style.width = `${width}px`;
    element.style.height = `${height}px`;
    const circle = element.firstChild as HTMLElement;
    const words = circle.nextSibling as HTMLElement;
    const tag = words.nextSibling as HTMLElement;
    set(circle, "class", mark === "◎" ? "mark target" : "mark");
    write(circle, mark === "◎" ? "" : mark);
    write(words.firstChild as HTMLElement, node.label);
    write(words.lastChild as HTMLElement, node.detail);
    write(tag, badge?.text ?? "");
    if (!badge) return;
    set(tag, "data-tone", badge.tone);
    tag.style.width = `${badge.width}px`;
    // A long badge on top would hide the arrows.
    tag.style.top = `${down && badge.width > width / 3 ? height - 6 : -9}px`;
  },
};

export const edgeShape: Shape<DrawnEdge> = {
  make: () => copy("edge"),
  fill(element, edge, down) {
    const line = element.firstChild as Element;
    const path = pathOf(edge, down);
    set(element, "data-tone", edge.tone);
    set(line, "class", edge.dashed ? "line dashed" : "line");
    set(line, "d", path);
    set(line.nextSibling as Element, "points", arrowOf(edge, down).join(" "));
    set(element.lastChild as Element, "d", path);
  },
};

export const labelShape: Shape<DrawnEdge> = {
  make: () => copy("label"),
  fill(element, { label }) {
    if (!label) return;
    const { x, y, width } = labelBox(label);
    set(element, "title", label.title);
    element.style.left = `${x}px`;
    element.style.top = `${y}px`;
    element.style.width = `${width}px`;
    write(element, label.text);
  },
};
