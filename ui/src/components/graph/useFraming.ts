// Keeps a drawing framed until the user takes over, and keeps one node in view.

import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import type { Drawing, DrawnNode } from "../../bindings";
import { type Camera, READABLE, type Watch } from "./camera";
import { grown, meets } from "./geometry";

interface Framed {
  drawing: Drawing;
  followed: () => DrawnNode | undefined;
  /** How far from the edge that node is kept, in pixels. */
  clearance: number;
  watch: Watch | undefined;
}

export function useFraming(camera: Camera, surface: RefObject<HTMLElement | null>, framed: Framed) {
  const { drawing, followed, clearance, watch } = framed;
  const { bounds, nodes } = drawing;
  /** The whole drawing if it can be read that way, else its beginning. */
  const opening = useEffectEvent(() => {
    const zoom = camera.fitting(bounds);
    return camera.centred(followed() ?? nodes[0] ?? bounds, bounds, zoom >= READABLE ? zoom : 0.85);
  });
  useLayoutEffect(() => {
    const element = surface.current;
    if (!element) return;
    const resize = () => {
      if (element.clientWidth === 0 || (element.clientWidth === camera.width && element.clientHeight === camera.height))
        return;
      [camera.width, camera.height] = [element.clientWidth, element.clientHeight];
      if (!camera.steered) camera.moveTo(...opening());
      camera.notify();
    };
    const observer = new ResizeObserver(resize);
    observer.observe(element);
    resize();
    return () => observer.disconnect();
  }, [camera, surface]);
  useLayoutEffect(() => {
    const lost = !nodes.some((node) => meets(node, camera.view));
    const small = camera.fitting(bounds) >= READABLE;
    const shrunk = camera.fitting(bounds) > camera.zoom * 1.4;
    const unrelated = !nodes.some((node) => node.change === "kept");
    if (lost || (!camera.steered && (unrelated || (small && (shrunk || !camera.shows(bounds)))))) {
      camera.steered = false;
      camera[unrelated ? "moveTo" : "glideTo"](...opening());
    }
  }, [camera, bounds, nodes]);

  const last = useRef<string>(undefined);
  const follow = useEffectEvent(() => {
    const node = followed();
    const isNew = node?.id !== last.current;
    last.current = node?.id;
    if (!node || !isNew) return;
    const shown = camera.willShow(bounds) || camera.willShow(grown(node, clearance / camera.zoom));
    if (!shown || camera.zoom < READABLE / 2)
      camera.glideTo(...camera.centred(node, bounds, Math.max(camera.zoom, 0.8)));
  });
  useEffect(() => follow());
  useEffect(() => watch?.(() => follow()), [watch]);
}
