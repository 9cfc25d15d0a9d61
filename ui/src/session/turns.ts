// Spreads work over frames, so that none of them runs long.

/** Runs one job in each frame, in order. The next frame is left to whatever the caller has just changed. */
export class Turns {
  private waiting = new Set<() => void>();
  private frame = 0;

  /** A job that is waiting already keeps its place. */
  add(...jobs: (() => void)[]) {
    jobs.forEach((job) => this.waiting.add(job));
    this.frame ||= requestAnimationFrame(this.next);
  }

  clear() {
    this.waiting.clear();
    cancelAnimationFrame(this.frame);
    this.frame = 0;
  }

  private next = () => {
    this.frame = this.waiting.size && requestAnimationFrame(this.take);
  };

  private take = () => {
    const [job] = this.waiting;
    if (job) this.waiting.delete(job);
    this.next();
    job?.();
  };
}
