// Shows a drawing from Rust, with pan, zoom, fit, a minimap, and selection by mouse or keyboard.

import { type KeyboardEvent, type MouseEvent, type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import type { Drawing, DrawnNode } from "../../bindings";
import { Camera, type Watch } from "./camera";
import { meets, neighbour } from "./geometry";
import "./graph.css";
import { Minimap } from "./Minimap";
import type { StateOf } from "./scene";
import { Tools } from "./Tools";
import { useFraming } from "./useFraming";
import { useScene } from "./useScene";

/** How far from the edge a playing step is kept, in pixels, so that the buttons there never cover it. */
const CLEARANCE = 50;
const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const noState = () => undefined;

interface Props {
  /** What the graph is of, such as "plan". It names the graph for screen readers and in exports. */
  name: string;
  drawing: Drawing;
  /** The id of a node. */
  selected?: string | null;
  onSelect?: (node: DrawnNode | null) => void;
  /** Enter, or a double click. */
  onOpen?: (node: DrawnNode) => void;
  stateOf?: StateOf;
  /** The id of a node to keep in view; by default the selected one. */
  follow?: () => string | null | undefined;
  /** Tells when `stateOf` and `follow` have new answers, so that the graph moves on without a render. */
  watch?: Watch;
}

export function Graph({ name, drawing, selected = null, onSelect, onOpen, stateOf = noState, follow, watch }: Props) {
  const [camera] = useState(() => new Camera());
  const surface = useRef<HTMLDivElement>(null);
  const dragged = useRef({ x: 0, y: 0, distance: 0 });
  const { bounds } = drawing;
  const byId = useMemo(() => new Map(drawing.nodes.map((node) => [node.id, node])), [drawing]);
  const current = byId.get(selected ?? "");
  const followed = () => byId.get(follow?.() ?? selected ?? "");
  useFraming(camera, surface, { drawing, followed, clearance: current ? 0 : CLEARANCE, watch });
  const sheet = useScene(camera, drawing, stateOf, current ? drawing.nodes.indexOf(current) : -1, watch);

  useEffect(() => {
    const element = surface.current;
    // React's wheel listeners are passive, and can't stop the page from zooming.
    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      if (!event.ctrlKey && !event.metaKey) return camera.pan(-event.deltaX, -event.deltaY);
      const { left, top } = element?.getBoundingClientRect() ?? new DOMRect();
      const factor = Math.exp(-Math.max(-60, Math.min(60, event.deltaY)) / 250);
      camera.zoomBy(factor, bounds, event.clientX - left, event.clientY - top);
    };
    element?.addEventListener("wheel", onWheel, { passive: false });
    return () => element?.removeEventListener("wheel", onWheel);
  }, [camera, bounds]);

  function nodeAt(event: MouseEvent): DrawnNode | undefined {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const [x, y] = [(event.clientX - left - camera.x) / camera.zoom, (event.clientY - top - camera.y) / camera.zoom];
    return drawing.nodes.find((node) => meets(node, { x, y, width: 0, height: 0 }));
  }
  function onPointerDown(event: PointerEvent) {
    dragged.current = { x: event.clientX, y: event.clientY, distance: 0 };
    event.currentTarget.setPointerCapture(event.pointerId);
  }
  function onPointerMove(event: PointerEvent) {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const [dx, dy] = [event.clientX - dragged.current.x, event.clientY - dragged.current.y];
    dragged.current = { x: event.clientX, y: event.clientY, distance: dragged.current.distance + Math.hypot(dx, dy) };
    if (dragged.current.distance > 3) camera.pan(dx, dy);
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = arrows[event.key];
    if (arrow && (event.shiftKey || !onSelect)) camera.pan(-80 * arrow[0], -80 * arrow[1]);
    else if (arrow) onSelect?.((current ? (neighbour(drawing, current, arrow) ?? current) : drawing.nodes[0]) ?? null);
    else if (event.key === "+" || event.key === "=") camera.zoomBy(1.25, bounds);
    else if (event.key === "-") camera.zoomBy(0.8, bounds);
    else if (event.key === "0") camera.fit(bounds);
    else if (event.key === "Escape" && current) onSelect?.(null);
    else if (event.key === "Enter" && current) onOpen?.(current);
    else return;
    event.preventDefault();
  }
  return (
    <div className="graph" data-graph={name} data-nodes={drawing.nodes.length}>
      <div
        ref={surface}
        className="surface"
        role="application"
        tabIndex={0}
        aria-label={`The ${name} graph. Arrow keys move between nodes; plus, minus and zero zoom.`}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onKeyDown={onKeyDown}
        onClick={(event) => dragged.current.distance <= 3 && onSelect?.(nodeAt(event) ?? null)}
        onDoubleClick={(event) => {
          const node = nodeAt(event);
          if (node) onOpen?.(node);
        }}
      >
        <div key={sheet.className} {...sheet} aria-hidden />
      </div>
      <span className="unseen" aria-live="polite">
        {current?.title}
      </span>
      <Minimap drawing={drawing} camera={camera} />
      <Tools name={name} drawing={drawing} camera={camera} />
    </div>
  );
}
