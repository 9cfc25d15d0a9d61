// Plays a run back, and moves through it either way.

import { memo } from "react";
import type { MomentKind, RunEntry, Scene } from "../../bindings";
import { amount, Badge, Player, Track } from "../../components";
import type { Cursor } from "./cursor";
import { isUnfinished } from "./runs";
import { kinds as looks, spelt } from "./words";

const MOST_MARKS = 48;
/** Where events share a mark, it shows the last of these kinds among them. */
const rank: Record<MomentKind, number> = { status: 0, step: 1, edit: 2, plan: 3, approval: 4, failure: 5 };

const Marks = memo(function Marks({ kinds }: { kinds: MomentKind[] }) {
  const gaps = Math.max(1, Math.min(MOST_MARKS, kinds.length) - 1);
  const marks: MomentKind[] = [];
  kinds.forEach((kind, index) => {
    const at = Math.round((index * gaps) / Math.max(1, kinds.length - 1));
    if (rank[kind] >= rank[marks[at] ?? "status"]) marks[at] = kind;
  });
  return marks.map((kind, at) => (
    <b key={at} data-kind={kind} data-tone={looks[kind].tone} style={{ left: `${(100 * at) / gaps}%` }} />
  ));
});

export function Scrubber({ entry, cursor, scene }: { entry: RunEntry; cursor: Cursor; scene?: Scene }) {
  const { shown, place, playing, following, speed, seek, back, show, togglePlay, setSpeed } = cursor;
  const last = shown.events.length - 1;
  const moves = {
    start: { title: "Go to the first event", run: () => seek(0) },
    back: { title: "Go to the event before", run: back },
    toggle: { title: "Play or pause the replay", run: togglePlay },
    forward: { title: "Go to the next event", run: () => seek(place + 1) },
    end: { title: "Follow the newest event", run: () => show(null) },
  };
  const position = `${amount(place + 1)} of ${amount(last + 1)}`;
  return (
    <Player
      className="scrubber"
      aria-label="Replaying"
      moves={moves}
      playing={playing}
      speed={speed}
      onSpeed={setSpeed}
    >
      <Track
        marks={<Marks kinds={shown.kinds} />}
        aria-label="Position in the run"
        aria-valuetext={`Event ${position}`}
        max={Math.max(0, last)}
        value={Math.max(0, place)}
        onChange={(event) => seek(event.target.valueAsNumber)}
      />
      <span className="position">{position}</span>
      <span className="doing muted clip">{scene && spelt(scene.moment.title)}</span>
      {following && isUnfinished(entry) && <Badge tone="accent">● following</Badge>}
    </Player>
  );
}
