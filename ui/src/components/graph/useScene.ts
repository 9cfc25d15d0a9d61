// Keeps a drawing on show as the camera moves: as elements if it is small, and else on canvases.

import { useLayoutEffect, useMemo, useRef } from "react";
import { useTheme } from "../../app/theme";
import type { Drawing } from "../../bindings";
import type { Camera, Watch } from "./camera";
import { Elements } from "./elements";
import { finderOf } from "./finder";
import type { StateOf } from "./scene";
import { Tiles } from "./tiles";

const MOST_NODES = 400;
const MOST_EDGES = 1200;
const painters = { scene: Elements, tiles: Tiles };

/** Returns the props of an empty element to draw in. It must be keyed by its class. */
export function useScene(camera: Camera, drawing: Drawing, stateOf: StateOf, selected: number, watch?: Watch) {
  const className = drawing.nodes.length > MOST_NODES || drawing.edges.length > MOST_EDGES ? "tiles" : "scene";
  const ref = useRef<HTMLDivElement>(null);
  const made = useRef<{ sheet: HTMLElement; painter: Elements | Tiles }>(null);
  const find = useMemo(() => finderOf(drawing), [drawing]);
  const theme = useTheme();
  useLayoutEffect(() => {
    const sheet = ref.current;
    if (!sheet) return;
    if (made.current?.sheet !== sheet) made.current = { sheet, painter: new painters[className](sheet) };
    const { painter } = made.current;
    const read = () => ({ drawing, find, states: drawing.nodes.map(stateOf), selected });
    let scene = read();
    const restate = () => {
      scene = read();
      camera.notifySoon();
    };
    const stops = [camera.watch(() => painter.show(scene, camera)), watch?.(restate)];
    return () => stops.forEach((stop) => stop?.());
  }, [className, drawing, find, camera, selected, stateOf, theme, watch]);
  return { ref, className };
}
