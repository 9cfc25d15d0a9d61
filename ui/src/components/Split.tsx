// Two panes with a divider that the mouse or the arrow keys move. It remembers its size.

import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";

const SMALLEST = 140;

interface Props {
  /** Names the sized pane, for screen readers and for remembering. */
  name: string;
  /** Which pane has a size of its own. The other takes the rest. */
  side: "left" | "right" | "top" | "bottom";
  /** In pixels, until the user moves the divider. */
  size: number;
  children: [ReactNode, ReactNode];
}

export function Split({ name, side, size: initial, children }: Props) {
  const key = `split:${name}`;
  const [size, setSize] = useState(() => Number(localStorage.getItem(key)) || initial);
  const box = useRef<HTMLDivElement>(null);
  const stacked = side === "top" || side === "bottom";
  const first = side === "left" || side === "top";

  function resize(to: number) {
    const room = (stacked ? box.current?.clientHeight : box.current?.clientWidth) ?? to;
    const next = Math.round(Math.max(SMALLEST, Math.min(to, room * 0.7)));
    setSize(next);
    localStorage.setItem(key, String(next));
  }
  function drag(event: PointerEvent) {
    if (!box.current || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    resize(Math.abs((stacked ? event.clientY : event.clientX) - box.current.getBoundingClientRect()[side]));
  }
  function nudge(event: KeyboardEvent) {
    const move = { ArrowLeft: -16, ArrowUp: -16, ArrowRight: 16, ArrowDown: 16 }[event.key];
    if (!move) return;
    event.preventDefault();
    resize(size + (first ? move : -move));
  }
  const sized = { className: "side sized", style: stacked ? { height: size } : { width: size } };
  const pane = (content: ReactNode, isSized: boolean) => (
    <div {...(isSized ? sized : { className: "side" })}>
      <div className="fill">{content}</div>
    </div>
  );
  return (
    <div ref={box} className={stacked ? "split stacked" : "split"}>
      {pane(children[0], first)}
      <div
        className="divider"
        role="separator"
        tabIndex={0}
        aria-label={`Resize ${name}`}
        aria-orientation={stacked ? "horizontal" : "vertical"}
        aria-valuenow={size}
        aria-valuemin={SMALLEST}
        aria-valuemax={Math.max(size, innerWidth)}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onDoubleClick={() => resize(initial)}
        onKeyDown={nudge}
      />
      {pane(children[1], !first)}
    </div>
  );
}
