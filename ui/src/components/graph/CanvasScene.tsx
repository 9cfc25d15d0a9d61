// A large drawing on canvases.

import { useEffect, useMemo, useRef } from "react";
import { useTheme } from "../../app/theme";
import { boxOf } from "./geometry";
import type { SceneProps } from "./ElementScene";
import { Tiles } from "./tiles";

export function CanvasScene({ drawing, camera, selected, stateOf }: SceneProps) {
  const sheet = useRef<HTMLDivElement>(null);
  const tiles = useRef<Tiles>(null);
  const edgeBoxes = useMemo(() => drawing.edges.map(boxOf), [drawing]);
  const theme = useTheme();
  useEffect(() => {
    if (!sheet.current) return;
    const shown = (tiles.current ??= new Tiles(sheet.current));
    const index = selected === null ? -1 : drawing.nodes.findIndex((node) => node.id === selected);
    const scene = { drawing, edgeBoxes, stateOf, selected: index };
    return camera.watch(() => shown.show(scene, camera));
  }, [drawing, edgeBoxes, camera, selected, stateOf, theme]);
  return <div ref={sheet} className="tiles" aria-hidden />;
}
