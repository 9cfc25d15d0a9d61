// Spreads work over frames, so that none of them runs long.

/** Runs one job in each frame, in order. */
export class Turns {
  private waiting = new Set<() => void>();
  private frame = 0;
  /** The frame that is left out: the next, the last, or neither. Never two in a row, or jobs could wait for ever. */
  private rest: "next" | "last" | null = null;

  /** The next frame is left to whatever the caller has just changed. A job that is waiting already keeps its place. */
  add(...jobs: (() => void)[]) {
    jobs.forEach((job) => this.waiting.add(job));
    this.rest ??= "next";
    this.frame ||= requestAnimationFrame(this.take);
  }

  clear() {
    this.waiting.clear();
    cancelAnimationFrame(this.frame);
    [this.frame, this.rest] = [0, null];
  }

  private take = () => {
    this.rest = this.rest === "next" ? "last" : null;
    const [job] = this.rest ? [] : this.waiting;
    if (job) this.waiting.delete(job);
    this.frame = this.waiting.size && requestAnimationFrame(this.take);
    job?.();
  };
}
