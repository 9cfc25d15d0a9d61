// Covers the view with square canvases, each painted once for a scene and a zoom, so that panning only moves them.
// Those just beyond the view are painted one a frame, ahead of need.

import type { Camera } from "./camera";
import { type Box, contains, grown, meets, type Scene } from "./geometry";
import { paint, strideOf, within } from "./paint";

/** The side of a tile, in CSS pixels, give or take rounding to the screen's. */
const SIDE = 128;

/** What the tiles are painted for. */
interface Painting {
  scene: Scene;
  zoom: number;
  ratio: number;
  stride: number;
  /** What may show in an area around the view. */
  sifted?: { area: Box; nearby: ReturnType<typeof within> };
}

export class Tiles {
  /** By column and row, counted from the drawing's origin. */
  private painted = new Map<string, HTMLCanvasElement>();
  private of?: Painting;

  constructor(private sheet: HTMLElement) {}

  show(scene: Scene, camera: Camera) {
    const [{ zoom }, ratio] = [camera, devicePixelRatio];
    const pixels = Math.round(SIDE * ratio);
    const side = pixels / ratio;
    const same = this.of?.scene === scene && this.of.zoom === zoom && this.of.ratio === ratio;
    const painting: Painting = (this.of =
      same && this.of ? this.of : { scene, zoom, ratio, stride: strideOf(scene, camera.view) });

    const drawn = grown(scene.drawing.bounds, 20 / zoom);
    const wanted = new Map<string, Box>();
    for (let row = Math.floor(-camera.y / side) - 1; (row - 1) * side < camera.height - camera.y; row++)
      for (let column = Math.floor(-camera.x / side) - 1; (column - 1) * side < camera.width - camera.x; column++) {
        const part = { x: (column * side) / zoom, y: (row * side) / zoom, width: side / zoom, height: side / zoom };
        if (meets(part, drawn)) wanted.set(`${column} ${row}`, part);
      }
    const spare = [...this.painted].filter(([key]) => !same || !wanted.has(key));
    spare.forEach(([key]) => this.painted.delete(key));
    const missing = [...wanted].filter(([key]) => !this.painted.has(key));
    const seen = missing.filter(([, part]) => meets(part, camera.view));
    const ahead = same && seen.length === 0 ? missing.slice(0, 1) : [];
    if (missing.length > seen.length + ahead.length) camera.notifySoon();
    for (const [key, part] of [...seen, ...ahead]) {
      if (!painting.sifted || !contains(painting.sifted.area, part)) {
        const area = grown(camera.view, ((same ? 4 : 1) * side) / zoom);
        painting.sifted = { area, nearby: within(scene, area, zoom, painting.stride) };
      }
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
      paint(pen, scene, painting.sifted.nearby, part, zoom);
    }
    spare.forEach(([, canvas]) => canvas.remove());
    // By whole pixels, or the text would blur and the seams would show.
    this.sheet.style.translate = [camera.x, camera.y].map((at) => `${Math.round(at * ratio) / ratio}px`).join(" ");
  }
}
