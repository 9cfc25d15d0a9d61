// A small drawing, where each node is an element that can slide, fade and be found by tests. Only the edges are SVG:
// WebKit lays out all of an SVG's text again on any change, which takes several frames.

import { Check, Play } from "lucide-react";
import { memo, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Drawing, DrawnEdge, DrawnLabel, DrawnNode } from "../../bindings/session";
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

const icons = { done: <Check />, active: <Play /> };

interface NodeProps {
  node: DrawnNode;
  /** Whether edges come in from above, so that a long badge there would hide their arrows. */
  down: boolean;
  state?: NodeState | "dropped";
  selected?: boolean;
}

const Node = memo(function Node({ node, down, state, selected }: NodeProps) {
  const { x, y, width, height, mark, badge } = node;
  const live = state !== "dropped";
  const icon = state === "done" || state === "active" ? icons[state] : mark === "◎" && <i className="target" />;
  return (
    <div
      className={`node ${node.shape}`}
      style={{ transform: `translate(${x}px, ${y}px)`, width, height }}
      title={node.title}
      data-node={live ? node.id : undefined}
      data-step={(live && node.step) || undefined}
      data-change={live ? (node.change ?? undefined) : "dropped"}
      data-tone={node.tone}
      data-state={state}
      data-selected={selected || undefined}
    >
      {mark && <span className="mark">{icon || mark}</span>}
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

type EdgeState = NodeState | "selected" | undefined;

const Edge = memo(function Edge({ edge, down, state }: { edge: DrawnEdge; down: boolean; state: EdgeState }) {
  const path = pathOf(edge, down);
  return (
    <g className="edge" data-tone={edge.tone} data-state={state}>
      <path className={edge.dashed ? "line dashed" : "line"} d={path} />
      <polygon points={arrowOf(edge, down).join(" ")} />
      {state === "active" && <path className="pulse" d={path} pathLength={100} />}
    </g>
  );
});

const Label = memo(function Label({ label, state }: { label: DrawnLabel; state: EdgeState }) {
  return (
    <div
      className="edge-label"
      data-state={state}
      title={label.title}
      style={{ left: label.x - label.width / 2, top: label.y - 7, width: label.width }}
    >
      {label.text}
    </div>
  );
});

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
  const [nodes, edges] = useMemo(() => {
    const isNear = (box: Box) => !vicinity || meets(box, vicinity);
    const numbered = drawing.edges.map((edge, index) => ({ edge, index }));
    return [drawing.nodes.filter(isNear), numbered.filter(({ edge }) => isNear(boxOf(edge)))];
  }, [drawing, vicinity]);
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
  const edgeState = (edge: DrawnEdge): EdgeState => {
    const [from, to] = [drawing.nodes[edge.from], drawing.nodes[edge.to]];
    const state = from && stateOf(from);
    if (state === "active") return state;
    if (from?.id === selected || to?.id === selected) return "selected";
    return state === "dim" || (to && stateOf(to) === "dim") ? "dim" : state === "done" ? state : undefined;
  };
  const states = edges.map(({ edge }) => edgeState(edge));
  return (
    <div ref={scene} className="scene" aria-hidden>
      <svg>
        {edges.map(({ edge, index }, at) => (
          <Edge key={index} edge={edge} down={drawing.down} state={states[at]} />
        ))}
      </svg>
      <div onAnimationEnd={() => setLast({ ...last, dropped: [] })}>
        {last.dropped.map((node) => (
          <Node key={`${last.count} ${node.id}`} node={node} down={drawing.down} state="dropped" />
        ))}
      </div>
      {edges.map(({ edge, index }, at) => edge.label && <Label key={index} label={edge.label} state={states[at]} />)}
      {nodes.map((node) => (
        <Node key={node.id} node={node} down={drawing.down} state={stateOf(node)} selected={node.id === selected} />
      ))}
    </div>
  );
}
