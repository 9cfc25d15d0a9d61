// Covers the view with square canvases, so that panning only moves them, and a step of playing paints only those that
// it changes. Those just beyond the view are painted one a frame, ahead of need, and first where the view is heading.

import { useTheme } from "../../app/theme";
import type { Camera } from "./camera";
import { type Box, boxOf, grown, meets } from "./geometry";
import { paint, type Painting, reach, strideOf } from "./paint";
import { restyled, type Scene } from "./scene";

/** The side of a tile, in CSS pixels, give or take rounding to the screen's. */
const SIDE = 128;

function restyledBoxes(scene: Scene, before: Scene): Box[] {
  const [{ nodes, edges }, { drawing }] = [restyled(scene, before), scene];
  const lines = edges.flatMap((index) => drawing.edges[index] ?? []);
  return [...nodes.flatMap((index) => drawing.nodes[index] ?? []), ...lines.map(boxOf)];
}

export class Tiles {
  /** By column and row, counted from the drawing's origin. */
  private painted = new Map<string, HTMLCanvasElement>();
  private of?: Painting;
  /** Every tile is painted again when this changes. */
  private look = "";
  private last = { x: 0, y: 0 };

  constructor(private sheet: HTMLElement) {}

  show(scene: Scene, camera: Camera) {
    const [{ zoom }, ratio] = [camera, devicePixelRatio];
    const pixels = Math.round(SIDE * ratio);
    const side = pixels / ratio;
    const [before, look] = [this.of, `${zoom} ${ratio} ${scene.selected} ${useTheme.getState()}`];
    const kept = look === this.look && before?.scene.drawing === scene.drawing ? before : undefined;
    const painting = { scene, zoom, stride: kept?.stride ?? strideOf(scene.find, camera.view) };
    const changed = kept ? restyledBoxes(scene, kept.scene) : [];
    const holds = (part?: Box) => kept && part && !changed.some((box) => meets(box, reach(part, zoom)));
    [this.of, this.look] = [painting, look];

    const drawn = grown(scene.drawing.bounds, 20 / zoom);
    const wanted = new Map<string, Box>();
    for (let row = Math.floor(-camera.y / side) - 1; (row - 1) * side < camera.height - camera.y; row++)
      for (let column = Math.floor(-camera.x / side) - 1; (column - 1) * side < camera.width - camera.x; column++) {
        const part = { x: (column * side) / zoom, y: (row * side) / zoom, width: side / zoom, height: side / zoom };
        if (meets(part, drawn)) wanted.set(`${column} ${row}`, part);
      }
    const spare = [...this.painted].filter(([key]) => !holds(wanted.get(key)));
    spare.forEach(([key]) => this.painted.delete(key));
    const missing = [...wanted].filter(([key]) => !this.painted.has(key));
    const seen = missing.filter(([, part]) => meets(part, camera.view));
    const [dx, dy] = [this.last.x - camera.x, this.last.y - camera.y];
    const onward = ({ x, y }: Box) => x * dx + y * dy;
    const ahead =
      kept && seen.length === 0 ? missing.toSorted(([, a], [, b]) => onward(b) - onward(a)).slice(0, 1) : [];
    this.last = { x: camera.x, y: camera.y };
    if (missing.length > seen.length + ahead.length) camera.notifySoon();
    for (const [key, part] of [...seen, ...ahead]) {
      const [left, top] = [part.x * zoom, part.y * zoom];
      const canvas = spare.pop()?.[1] ?? this.sheet.appendChild(document.createElement("canvas"));
      this.painted.set(key, canvas);
      if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
      Object.assign(canvas.style, { left: `${left}px`, top: `${top}px`, width: `${side}px`, height: `${side}px` });
      // Otherwise each tile is a layer for the graphics card, which costs more than so little painting saves.
      const pen = canvas.getContext("2d", { willReadFrequently: true });
      if (!pen) continue;
      pen.resetTransform();
      pen.clearRect(0, 0, pixels, pixels);
      pen.setTransform(zoom * ratio, 0, 0, zoom * ratio, -left * ratio, -top * ratio);
      paint(pen, painting, part);
    }
    spare.forEach(([, canvas]) => canvas.remove());
    // A letter outside the Latin part of a font is painted in a stand-in, until its own part has loaded.
    if (document.fonts.status === "loading")
      void document.fonts.ready.then(() => {
        this.look = "";
        camera.notifySoon();
      });
    // By whole pixels, or the text would blur and the seams would show.
    this.sheet.style.translate = [camera.x, camera.y].map((at) => `${Math.round(at * ratio) / ratio}px`).join(" ");
  }
}
