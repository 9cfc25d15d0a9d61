// A small drawing as SVG, where each node is an element that can slide, fade and be found by tests.

import { memo, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Drawing, DrawnEdge, DrawnNode } from "../../bindings/session";
import { type Camera, READABLE } from "./camera";
import { arrowOf, type Box, boxOf, meets, type NodeState, pathOf } from "./geometry";

export interface SceneProps {
  drawing: Drawing;
  camera: Camera;
  selected: string | null;
  stateOf: (node: DrawnNode) => NodeState | undefined;
}

const marks: Partial<Record<NodeState, string>> = {
  done: "M-3.5,0.2 -1,2.7 3.6,-2.5",
  active: "M-2,-3.3 3.4,0 -2,3.3Z",
};

/** The goal's mark, which the font draws too small. */
const TARGET = "M-5,0a5,5 0 0 0 10,0a5,5 0 0 0-10,0M-1.5,0a1.5,1.5 0 0 0 3,0a1.5,1.5 0 0 0-3,0";

interface NodeProps {
  node: DrawnNode;
  /** Whether edges come in from above, so that a long badge there would hide their arrows. */
  down: boolean;
  /** Whether it is so far out of view that its box will do. */
  distant?: boolean;
  state?: NodeState | "dropped";
  selected?: boolean;
}

const Node = memo(function Node(props: NodeProps) {
  const { node, state } = props;
  const { width, height, badge } = node;
  const left = node.mark ? 33 : 12;
  const mark = state && state !== "dropped" && marks[state];
  const live = state !== "dropped";
  return (
    <g
      className="node"
      style={{ transform: `translate(${node.x}px, ${node.y}px)` }}
      data-node={live ? node.id : undefined}
      data-step={(live && node.step) || undefined}
      data-change={live ? (node.change ?? undefined) : "dropped"}
      data-tone={node.tone}
      data-state={state}
      data-selected={props.selected || undefined}
    >
      <title>{node.title}</title>
      <g>
        <rect className="body" width={width} height={height} rx={node.shape === "pill" ? height / 2 : 7} />
        {!props.distant && (
          <>
            {node.mark && (
              <g className="mark" transform={`translate(18 ${height / 2})`}>
                <circle r={9.5} />
                {mark ? (
                  <path d={mark} />
                ) : node.mark === "◎" ? (
                  <path className="target" d={TARGET} />
                ) : (
                  <text y={3.5}>{node.mark}</text>
                )}
              </g>
            )}
            <text className="label" x={left} y={node.detail ? 17.5 : height / 2 + 4.2}>
              {node.label}
            </text>
            {node.detail && (
              <text className="detail" x={left} y={31.5}>
                {node.detail}
              </text>
            )}
            {badge && (
              <g
                className="tag"
                data-tone={badge.tone}
                transform={`translate(${width - badge.width - 6} ${props.down && badge.width > width / 3 ? height - 5 : -8})`}
              >
                <rect width={badge.width} height={14} rx={7} />
                <text x={badge.width / 2} y={10.5}>
                  {badge.text}
                </text>
              </g>
            )}
          </>
        )}
      </g>
    </g>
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

const Label = memo(function Label({ edge: { label }, state }: { edge: DrawnEdge; state: EdgeState }) {
  return (
    label && (
      <g className="edge-label" data-state={state} transform={`translate(${label.x} ${label.y})`}>
        <title>{label.title}</title>
        <rect x={-label.width / 2} y={-7} width={label.width} height={14} rx={3} />
        <text y={3.5}>{label.text}</text>
      </g>
    )
  );
});

/** The view with a margin. WebKit lays out all of a drawing's text on any change, so none is made beyond this. */
function useVicinity(camera: Camera): Box {
  const [vicinity, setVicinity] = useState(camera.view);
  useLayoutEffect(() => {
    let box = { x: 0, y: 0, width: 0, height: 0 };
    return camera.watch(() => {
      const { x, y, width, height } = camera.view;
      const inside = x >= box.x && y >= box.y && x + width <= box.x + box.width && y + height <= box.y + box.height;
      if (inside && box.width < 2 * width) return;
      setVicinity((box = { x: x - width / 5, y: y - height / 5, width: 1.4 * width, height: 1.4 * height }));
    });
  }, [camera]);
  return vicinity;
}

export function SvgScene({ drawing, camera, selected, stateOf }: SceneProps) {
  const vicinity = useVicinity(camera);
  const edges = useMemo(
    () => drawing.edges.map((edge, index) => ({ edge, index })).filter(({ edge }) => meets(boxOf(edge), vicinity)),
    [drawing, vicinity],
  );
  const scene = useRef<SVGSVGElement>(null);
  useLayoutEffect(
    () =>
      camera.watch(() => {
        // On any element within, a transform would make WebKit lay out all the text again.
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
  const states = drawing.nodes.map(stateOf);
  const edgeState = ({ from, to }: DrawnEdge): EdgeState => {
    if (states[from] === "active") return "active";
    if (drawing.nodes[from]?.id === selected || drawing.nodes[to]?.id === selected) return "selected";
    return states[from] === "dim" || states[to] === "dim" ? "dim" : states[from] === "done" ? "done" : undefined;
  };
  return (
    <svg ref={scene} className="scene" aria-hidden>
        <g onAnimationEnd={() => setLast({ ...last, dropped: [] })}>
          {last.dropped.map((node) => (
            <Node key={`${last.count} ${node.id}`} node={node} down={drawing.down} state="dropped" />
          ))}
        </g>
        {edges.map(({ edge, index }) => (
          <Edge key={index} edge={edge} down={drawing.down} state={edgeState(edge)} />
        ))}
        {edges.map(({ edge, index }) => (
          <Label key={index} edge={edge} state={edgeState(edge)} />
        ))}
        {drawing.nodes.map((node, index) => (
          <Node
            key={node.id}
            node={node}
            down={drawing.down}
            distant={!meets(node, vicinity)}
            state={states[index]}
            selected={node.id === selected}
          />
        ))}
    </svg>
  );
}
