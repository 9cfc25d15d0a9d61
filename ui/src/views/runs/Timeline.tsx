// A run's events as a list, with filters. Only the rows in view are put into words.

import { memo } from "react";
import { useCommands } from "../../app/commands";
import { commands, type Moment, type MomentKind } from "../../bindings";
import { Button, Empty, List, useLatest, usePages } from "../../components";
import { type Cursor, placeOf } from "./cursor";
import { KindIcon } from "./parts";
import { kinds, spelt, timeText } from "./words";

const filters: MomentKind[] = ["step", "edit", "plan", "approval", "failure"];

const Row = memo(function Row({ event, kind, moment }: { event: number; kind: MomentKind; moment?: Moment }) {
  const [title, detail] = [spelt(moment?.title ?? ""), spelt(moment?.detail ?? "")];
  return (
    <>
      <span className="event-number muted">{event}</span>
      <KindIcon kind={kind} />
      <span className="grow clip" data-moment={kind} title={detail || title}>
        {title} <span className="event-detail muted">{detail}</span>
      </span>
      <span className="muted small">{moment && timeText(moment.at)}</span>
    </>
  );
});

/** It scrolls to the event on show, `follow`, and so doesn't hold up the way there. */
export function Timeline({ run, cursor, follow = 0 }: { run: number; cursor: Cursor; follow?: number }) {
  const { all, shown, place, only, setOnly, seek } = cursor;
  const { from, to, onRange } = usePages(32);
  const events = shown.events.slice(from, to);
  const { value: moments } = useLatest(
    async () => new Map((await commands.moments(run, events)).map((moment) => [moment.event, moment])),
    [events.join()],
  );
  const toggle = (kind: MomentKind) =>
    setOnly(only.includes(kind) ? only.filter((other) => other !== kind) : [...only, kind]);
  useCommands(
    filters.map((kind) => ({
      id: `timeline.${kind}`,
      title: `Timeline: filter by ${kinds[kind].title.toLowerCase()}`,
      run: () => toggle(kind),
    })),
  );

  function row(index: number) {
    const [event = 0, kind = "status"] = [shown.events[index], shown.kinds[index]];
    return <Row event={event} kind={kind} moment={moments?.get(event)} />;
  }
  return (
    <section className="fill" aria-label="Timeline">
      <div className="bar timeline-filters">
        <h2 className="caption grow clip">Timeline</h2>
        {filters.map((kind) => (
          <Button
            key={kind}
            kind="quiet"
            icon={kinds[kind].icon}
            aria-pressed={only.includes(kind)}
            onClick={() => toggle(kind)}
          >
            {kinds[kind].title}
          </Button>
        ))}
      </div>
      {shown.events.length === 0 && all.events.length > 0 ? (
        <Empty title="The run has no such event" />
      ) : (
        <List
          label="Events"
          count={shown.events.length}
          row={row}
          selected={place}
          follow={placeOf(shown.events, follow)}
          onSelect={seek}
          onRange={onRange}
        />
      )}
    </section>
  );
}
