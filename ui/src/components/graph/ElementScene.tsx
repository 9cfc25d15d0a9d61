// A small drawing, where each node is an element that can slide, fade and be found by tests. Only the edges are SVG:
// WebKit lays out all of an SVG's text again on any change, which takes several frames.

import { memo, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Drawing, DrawnEdge, DrawnLabel, DrawnNode } from "../../bindings";
import { type Camera, READABLE } from "./camera";
import { arrowOf, type Box, boxOf, contains, grown, meets, type NodeState, pathOf } from "./geometry";

export interface SceneProps {
  drawing: Drawing;
  camera: Camera;
  selected: string | null;
  stateOf: (node: DrawnNode) => NodeState | undefined;
}

/** Of a drawing with more nodes, only what is near the view is made. */
const MOST_AT_ONCE = 100;

interface NodeProps {
  node: DrawnNode;
  /** Whether edges come in from above, so that a long badge there would hide their arrows. */
  down: boolean;
  dropped?: boolean;
}

const Node = memo(function Node({ node, down, dropped }: NodeProps) {
  const { x, y, width, height, mark, badge } = node;
  return (
    <div
      className={`node ${node.shape}`}
      style={{ transform: `translate(${x}px, ${y}px)`, width, height }}
      title={node.title}
      data-node={dropped ? undefined : node.id}
      data-step={(!dropped && node.step) || undefined}
      data-change={dropped ? "dropped" : (node.change ?? undefined)}
      data-tone={node.tone}
      data-state={dropped ? "dropped" : undefined}
    >
      {mark && <span className={mark === "◎" ? "mark target" : "mark"}>{mark !== "◎" && mark}</span>}
      <div className="words">
        <div className="label">{node.label}</div>
        {node.detail && <div className="detail">{node.detail}</div>}
      </div>
      {badge && (
        <span
          className="tag"
          data-tone={badge.tone}
          style={{ width: badge.width, top: down && badge.width > width / 3 ? height - 6 : -9 }}
        >
          {badge.text}
        </span>
      )}
    </div>
  );
});

const Edge = memo(function Edge({ edge, down }: { edge: DrawnEdge; down: boolean }) {
  return (
    <g className="edge" data-tone={edge.tone}>
      <path className={edge.dashed ? "line dashed" : "line"} d={pathOf(edge, down)} />
      <polygon points={arrowOf(edge, down).join(" ")} />
    </g>
  );
});

const Label = memo(function Label({ label }: { label: DrawnLabel }) {
  return (
    <div
      className="edge-label"
      title={label.title}
      style={{ left: label.x - label.width / 2, top: label.y - 7, width: label.width }}
    >
      {label.text}
    </div>
  );
});

/** Gives each child of `parent` its value of a data attribute, and touches only those that change. */
function stamp(parent: Element | null, name: string, values: (string | undefined)[]) {
  let child = parent?.firstElementChild;
  for (const value of values) {
    if (value === undefined) child?.removeAttribute(name);
    else if (child?.getAttribute(name) !== value) child?.setAttribute(name, value);
    child = child?.nextElementSibling;
  }
}

/** The view with a margin, or `null` if it isn't `wanted`. */
function useVicinity(camera: Camera, wanted: boolean): Box | null {
  const [vicinity, setVicinity] = useState(camera.view);
  useLayoutEffect(() => {
    if (!wanted) return;
    let box = { x: 0, y: 0, width: 0, height: 0 };
    return camera.watch(() => {
      const { view } = camera;
      if (!contains(box, view) || box.width > 2 * view.width) setVicinity((box = grown(view, view.width / 8)));
    });
  }, [camera, wanted]);
  return wanted ? vicinity : null;
}

export function ElementScene({ drawing, camera, selected, stateOf }: SceneProps) {
  const vicinity = useVicinity(camera, drawing.nodes.length > MOST_AT_ONCE);
  const boxed = useMemo(() => drawing.edges.map((edge, index) => ({ edge, index, box: boxOf(edge) })), [drawing]);
  const [nodes, edges] = useMemo(() => {
    if (!vicinity) return [drawing.nodes, boxed];
    return [drawing.nodes.filter((node) => meets(node, vicinity)), boxed.filter(({ box }) => meets(box, vicinity))];
  }, [drawing, boxed, vicinity]);
  const scene = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () =>
      camera.watch(() => {
        scene.current?.style.setProperty("transform", `translate(${camera.x}px, ${camera.y}px) scale(${camera.zoom})`);
        scene.current?.classList.toggle("far", camera.zoom < READABLE / 2);
      }),
    [camera],
  );
  const [last, setLast] = useState({ drawing, dropped: [] as DrawnNode[], count: 0 });
  if (last.drawing !== drawing) {
    const kept = new Set(drawing.nodes.map((node) => node.id));
    const dropped = last.drawing.nodes.filter((node) => node.step && !kept.has(node.id));
    setLast({ drawing, dropped: drawing.nodes.some((node) => node.change) ? dropped : [], count: last.count + 1 });
  }
  const edgeState = (edge: DrawnEdge) => {
    const [from, to] = [drawing.nodes[edge.from], drawing.nodes[edge.to]];
    const state = from && stateOf(from);
    if (state === "active") return state;
    if (from?.id === selected || to?.id === selected) return "selected";
    return state === "dim" || (to && stateOf(to) === "dim") ? "dim" : state === "done" ? state : undefined;
  };
  const states = edges.map(({ edge }) => edgeState(edge));
  // States change at each step of playing, so they are written straight to the elements, and React passes these by.
  const [lines, labels, boxes] = [
    useRef<SVGGElement>(null),
    useRef<HTMLDivElement>(null),
    useRef<HTMLDivElement>(null),
  ];
  const { down } = drawing;
  const layers = useMemo(
    () => ({
      lines: (
        <g ref={lines}>
          {edges.map(({ edge, index }) => (
            <Edge key={index} edge={edge} down={down} />
          ))}
        </g>
      ),
      labels: (
        <div ref={labels}>{edges.map(({ edge, index }) => edge.label && <Label key={index} label={edge.label} />)}</div>
      ),
      boxes: (
        <div ref={boxes}>
          {nodes.map((node) => (
            <Node key={node.id} node={node} down={down} />
          ))}
        </div>
      ),
    }),
    [nodes, edges, down, lines, labels, boxes],
  );
  useLayoutEffect(() => {
    stamp(lines.current, "data-state", states);
    stamp(
      labels.current,
      "data-state",
      states.filter((_, at) => edges[at]?.edge.label),
    );
    stamp(boxes.current, "data-state", nodes.map(stateOf));
    stamp(
      boxes.current,
      "data-selected",
      nodes.map(({ id }) => (id === selected ? "true" : undefined)),
    );
  });
  const pulses = edges.filter((_, at) => states[at] === "active");
  return (
    <div ref={scene} className="scene" aria-hidden>
      <svg>
        {layers.lines}
        {pulses.map(({ edge, index }) => (
          <path key={index} className="pulse" d={pathOf(edge, down)} pathLength={100} />
        ))}
      </svg>
      <div onAnimationEnd={() => setLast({ ...last, dropped: [] })}>
        {last.dropped.map((node) => (
          <Node key={`${last.count} ${node.id}`} node={node} down={down} dropped />
        ))}
      </div>
      {layers.labels}
      {layers.boxes}
    </div>
  );
}
