// The elements of one node, edge or label. Only edges are SVG: WebKit lays out all of an SVG's text again on any
// change, which takes several frames.

import type { DrawnEdge, DrawnNode } from "../../bindings";
import { arrowOf, pathOf } from "./geometry";

export interface Shape<Item> {
  element: Element;
  /** `down` says whether edges come in from above. */
  fill: (item: Item, down: boolean) => void;
}

export function div(className: string, ...children: Element[]): HTMLElement {
  const element = Object.assign(document.createElement("div"), { className });
  element.append(...children);
  return element;
}

export function svg(tag: string, ...children: Element[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.append(...children);
  return element;
}

/** Touches only the attributes that change, since each costs a restyle. */
export function set(element: Element, attributes: Record<string, string | null>) {
  for (const name in attributes) {
    const value = attributes[name] ?? null;
    if (element.getAttribute(name) === value) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

function write(element: HTMLElement, text: string, hidden = !text) {
  if (element.textContent !== text) element.textContent = text;
  element.toggleAttribute("hidden", hidden);
}

export function nodeShape(): Shape<DrawnNode> {
  const [circle, label, detail, tag] = [div("mark"), div("label"), div("detail"), div("tag")];
  const element = div("node", circle, div("words", label, detail), tag);
  function fill(node: DrawnNode, down: boolean) {
    const { x, y, width, height, mark, badge } = node;
    set(element, {
      class: `node ${node.shape}`,
      title: node.title,
      "data-node": node.id,
      "data-step": node.step,
      "data-change": node.change,
      "data-tone": node.tone,
    });
    Object.assign(element.style, {
      transform: `translate(${x}px, ${y}px)`,
      width: `${width}px`,
      height: `${height}px`,
    });
    const isTarget = mark === "◎";
    circle.classList.toggle("target", isTarget);
    write(circle, isTarget ? "" : mark, !mark);
    write(label, node.label);
    write(detail, node.detail);
    write(tag, badge?.text ?? "");
    if (!badge) return;
    set(tag, { "data-tone": badge.tone });
    // A long badge on top would hide the arrows.
    const top = down && badge.width > width / 3 ? height - 6 : -9;
    Object.assign(tag.style, { width: `${badge.width}px`, top: `${top}px` });
  }
  return { element, fill };
}

/** The pulse is a dot that travels along the edge while its step plays. */
export function edgeShape(): Shape<DrawnEdge> {
  const [line, arrow, pulse] = [svg("path"), svg("polygon"), svg("path")];
  const element = svg("g", line, arrow, pulse);
  function fill(edge: DrawnEdge, down: boolean) {
    const d = pathOf(edge, down);
    set(element, { class: "edge", "data-tone": edge.tone });
    set(line, { class: edge.dashed ? "line dashed" : "line", d });
    set(arrow, { points: arrowOf(edge, down).join(" ") });
    set(pulse, { class: "pulse", pathLength: "100", d });
  }
  return { element, fill };
}

export function labelShape(): Shape<DrawnEdge> {
  const element = div("edge-label");
  function fill({ label }: DrawnEdge) {
    if (!label) return;
    const { x, y, width, text, title } = label;
    set(element, { title });
    Object.assign(element.style, { left: `${x - width / 2}px`, top: `${y - 7}px`, width: `${width}px` });
    write(element, text);
  }
  return { element, fill };
}
