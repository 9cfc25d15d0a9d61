// What part of a drawing is in view. It lives outside React, so that panning renders nothing.

import { around, type Box, contains } from "./geometry";

const MARGIN = 20;
const MOST_ZOOM = 2.5;
/** Below this zoom, labels are too small to read. */
export const READABLE = 0.55;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Calls a listener on each change, and returns what stops that. */
export type Watch = (listener: () => void) => () => void;

export class Camera {
  /** A point of the drawing is on screen at `point * zoom + (x, y)`. */
  x = 0;
  y = 0;
  zoom = 1;
  width = 0;
  height = 0;
  /** Whether the user has chosen this view, so that it shouldn't be framed again. */
  steered = false;
  private listeners = new Set<() => void>();
  private frame = 0;
  private glide = 0;
  /** Where the last move ends. */
  private aim = { x: 0, y: 0, zoom: 1 };

  /** Calls the listener now, and then at most once a frame. */
  watch(listener: () => void): () => void {
    this.listeners.add(listener);
    listener();
    return () => this.listeners.delete(listener);
  }

  get view(): Box {
    return this.viewFrom(this);
  }

  /** The view, and all that the rest of a glide passes over unless it zooms. */
  get path(): Box {
    return this.aim.zoom === this.zoom ? around(this.view, this.viewFrom(this.aim)) : this.view;
  }

  private viewFrom({ x, y, zoom }: Camera["aim"]): Box {
    return { x: -x / zoom, y: -y / zoom, width: this.width / zoom, height: this.height / zoom };
  }

  moveTo(x: number, y: number, zoom = this.zoom) {
    cancelAnimationFrame(this.glide);
    [this.x, this.y, this.zoom, this.aim] = [x, y, zoom, { x, y, zoom }];
    this.notifySoon();
  }

  notifySoon() {
    this.frame ||= requestAnimationFrame(() => this.notify());
  }

  notify() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.listeners.forEach((listener) => listener());
  }

  glideTo(x: number, y: number, zoom = this.zoom) {
    // Over a long way, no frame would share anything with the last.
    const far = zoom === this.zoom && Math.hypot(x - this.x, y - this.y) > 2 * Math.hypot(this.width, this.height);
    if (far || reducedMotion.matches) return this.moveTo(x, y, zoom);
    this.aim = { x, y, zoom };
    const [start, from] = [performance.now(), { x: this.x, y: this.y, zoom: this.zoom }];
    const step = () => {
      const t = 1 - (1 - Math.min(1, (performance.now() - start) / 220)) ** 3;
      [this.x, this.y] = [from.x + (x - from.x) * t, from.y + (y - from.y) * t];
      this.zoom = from.zoom + (zoom - from.zoom) * t;
      this.notify();
      if (t < 1) this.glide = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.glide);
    cancelAnimationFrame(this.frame);
    [this.glide, this.frame] = [requestAnimationFrame(step), 0];
  }

  pan(dx: number, dy: number) {
    this.steered = true;
    this.moveTo(this.x + dx, this.y + dy);
  }

  /** Zooms about a point on screen, out no further than half of what fits `bounds`. */
  zoomBy(factor: number, bounds: Box, x = this.width / 2, y = this.height / 2) {
    const zoom = Math.max(this.fitting(bounds) / 2, Math.min(MOST_ZOOM, this.zoom * factor));
    this.steered = true;
    this.moveTo(x - ((x - this.x) * zoom) / this.zoom, y - ((y - this.y) * zoom) / this.zoom, zoom);
  }

  fit(bounds: Box) {
    this.steered = this.fitting(bounds) < READABLE;
    this.glideTo(...this.centred(bounds, bounds, this.fitting(bounds)));
  }

  fitting({ width, height }: Box): number {
    return Math.max(1e-4, Math.min(1.1, (this.width - 2 * MARGIN) / width, (this.height - 2 * MARGIN) / height));
  }

  /** The position that has `box` in the middle, but shows no more empty space around `bounds` than it must. */
  centred(box: Box, bounds: Box, zoom: number): [number, number, number] {
    const along = (room: number, middle: number, start: number, length: number) =>
      length * zoom <= room - MARGIN
        ? room / 2 - (start + length / 2) * zoom
        : Math.min(MARGIN - start * zoom, Math.max(room - MARGIN - (start + length) * zoom, room / 2 - middle * zoom));
    const x = along(this.width, box.x + box.width / 2, bounds.x, bounds.width);
    return [x, along(this.height, box.y + box.height / 2, bounds.y, bounds.height), zoom];
  }

  shows(box: Box): boolean {
    return contains(this.view, box);
  }

  /** Once any glide is over. */
  willShow(box: Box): boolean {
    return contains(this.viewFrom(this.aim), box);
  }
}
