// Who changed a fact, when, and through which step.

import { commands, type FactKey, type Moment } from "../../bindings";
import { Notice, useLatest } from "../../components";
import { useRuns } from "./runs";
import { dateText, valueText } from "./words";

interface Props {
  fact: FactKey;
  /** `null` for the real blackboard. */
  run: number | null;
  /** Returns what shows an event, if it can be shown. */
  opener?: (event: number) => (() => void) | undefined;
}

export function who({ actor, run }: Moment): string {
  if (actor.kind === "run") return run === null ? actor.name : `run ${run}`;
  return actor.kind === "sensor" ? "a sensor" : actor.name;
}

export function FactHistory({ fact, run, opener }: Props) {
  const readings = useRuns((runs) => runs.readings);
  const { value: history, error } = useLatest(() => commands.factHistory(fact, run), [fact, run, readings]);
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (history?.events.length === 0)
    return <p className="muted">Nothing has changed it: it has the library's starting value.</p>;
  return (
    <ol className="fact-history" tabIndex={0} aria-label="Changes, newest first">
      {history?.events.map(({ moment, before, after }) => {
        const open = opener?.(moment.event);
        return (
          <li key={moment.event}>
            <code>
              {before && <span className="muted">{valueText(before)} → </span>}
              {valueText(after)}
            </code>
            {open ? (
              <button type="button" className="link" onClick={open}>
                {moment.title}
              </button>
            ) : (
              <p>{moment.title}</p>
            )}
            <p className="muted small">
              by {who(moment)} · {dateText(moment.at)}
            </p>
          </li>
        );
      })}
      {history?.more && (
        <li className="muted">
          Older changes are in the log: <code>telos events</code>.
        </li>
      )}
    </ol>
  );
}
