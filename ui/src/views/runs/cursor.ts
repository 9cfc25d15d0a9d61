// A run's timeline, and where on it the replay stands: paused, playing, or following the newest event.

import { useEffect, useMemo, useRef, useState } from "react";
import { commands, type MomentKind, type Timeline } from "../../bindings";
import { BEAT } from "../../session";
import { useRuns } from "./runs";
import { useLatest } from "../../components";

const nothing: Timeline = { events: [], kinds: [] };

/** The place of the last of these ascending events that isn't after `event`, or -1. */
export function placeOf(events: number[], event: number): number {
  let [low, high] = [0, events.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((events[middle] ?? 0) <= event) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Asks only for what is new. */
function useTimeline(run: number) {
  const known = useRef(nothing);
  const readings = useRuns((runs) => runs.readings);
  async function extend() {
    const { events, kinds } = known.current;
    const more = await commands.timeline(run, events.at(-1) ?? 0);
    if (more.events.length > 0) known.current = { events: events.concat(more.events), kinds: kinds.concat(more.kinds) };
    return known.current;
  }
  return useLatest(extend, [readings]);
}

export type Cursor = ReturnType<typeof useCursor>;

export function useCursor(run: number) {
  const { value: all = nothing, error } = useTimeline(run);
  /** `null` follows the newest event. */
  const [pinned, setPinned] = useState<number | null>(null);
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);
  /** With none chosen, every kind is shown. */
  const [only, setOnly] = useState<MomentKind[]>([]);
  const shown = useMemo(() => {
    const keep = (_: unknown, index: number) => only.includes(all.kinds[index] ?? "status");
    return only.length === 0 ? all : { events: all.events.filter(keep), kinds: all.kinds.filter(keep) };
  }, [all, only]);
  const event = pinned ?? all.events.at(-1) ?? null;
  const place = placeOf(shown.events, event ?? 0);

  const next = shown.events[place + 1] ?? null;
  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(
      () => {
        setPinned(next);
        setPlaying(next !== null);
      },
      BEAT / 2 / speed,
    );
    return () => clearTimeout(timer);
  }, [playing, next, speed]);

  function show(event: number | null) {
    setPlaying(false);
    setPinned(event === all.events.at(-1) ? null : event);
  }
  const seek = (to: number) => show(shown.events[Math.max(0, Math.min(shown.events.length - 1, to))] ?? event);
  function togglePlay() {
    if (!playing && next === null) setPinned(shown.events[0] ?? null);
    setPlaying(!playing);
  }
  const back = () => seek(shown.events[place] === event ? place - 1 : place);
  const following = pinned === null;
  return {
    all,
    shown,
    error,
    event,
    place,
    following,
    playing,
    speed,
    only,
    show,
    seek,
    back,
    togglePlay,
    setSpeed,
    setOnly,
  };
}
