// The whole of a drawing in small, shown while some of it is out of view.

import { memo, type PointerEvent, useEffect, useLayoutEffect, useRef } from "react";
import { useTheme } from "../../app/theme";
import type { Drawing } from "../../bindings";
import type { Camera } from "./camera";
import { token } from "./paint";

/** Sizes and clears a canvas, and returns a pen that draws in CSS pixels. */
function penOf(canvas: HTMLCanvasElement | null, width: number, height: number) {
  const pen = canvas?.getContext("2d");
  if (!canvas || !pen) return null;
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}

export const Minimap = memo(function Minimap({ drawing, camera }: { drawing: Drawing; camera: Camera }) {
  const [map, canvas, lens] = [
    useRef<HTMLDivElement>(null),
    useRef<HTMLCanvasElement>(null),
    useRef<HTMLDivElement>(null),
  ];
  const { bounds } = drawing;
  const scale = Math.min(140 / bounds.width, 110 / bounds.height);
  // A long, thin drawing is stretched across, or it would be a line.
  const [width, height] = [Math.max(44, bounds.width * scale), Math.max(36, bounds.height * scale)];
  const [across, down] = [width / bounds.width, height / bounds.height];
  const theme = useTheme();
  useEffect(() => {
    const pen = penOf(canvas.current, width, height);
    if (!pen) return;
    for (const node of drawing.nodes) {
      pen.fillStyle = token(node.tone === "plain" || node.tone === "muted" ? "edge" : node.tone);
      const [x, y] = [(node.x - bounds.x) * across, (node.y - bounds.y) * down];
      pen.fillRect(x, y, Math.max(1, node.width * across), Math.max(1, node.height * down));
    }
  }, [canvas, drawing, bounds, width, height, across, down, theme]);
  useLayoutEffect(
    () =>
      camera.watch(() => {
        if (!map.current || !lens.current) return;
        const { view } = camera;
        map.current.hidden = camera.shows(bounds);
        lens.current.style.translate = `${(view.x - bounds.x) * across}px ${(view.y - bounds.y) * down}px`;
        lens.current.style.width = `${view.width * across}px`;
        lens.current.style.height = `${view.height * down}px`;
      }),
    [map, lens, camera, bounds, across, down],
  );
  function jump(event: PointerEvent) {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    if (!canvas.current || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, top } = canvas.current.getBoundingClientRect();
    const point = { x: bounds.x + (event.clientX - left) / across, y: bounds.y + (event.clientY - top) / down };
    camera.steered = true;
    camera.moveTo(...camera.centred({ ...point, width: 0, height: 0 }, bounds, camera.zoom));
  }
  return (
    <div ref={map} className="minimap" aria-hidden onPointerDown={jump} onPointerMove={jump}>
      <canvas ref={canvas} style={{ width, height }} />
      <div ref={lens} className="lens" />
    </div>
  );
});
