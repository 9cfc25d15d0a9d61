// Two runs side by side: how they ended, their steps lined up, and the facts that ended up different.

import { useMemo } from "react";
import { commands, type Comparison, type RunSummary } from "../../bindings";
import { List, Notice, useLatest } from "../../components";
import { useRuns } from "./runs";
import { factText, runKind, spelt, valueText } from "./words";

/** A heading, or a name with what each run has for it. */
type Row = string | [string, string, string];

function rowsOf({ left, right, steps, facts }: Comparison): Row[] {
  const both = (name: string, cell: (run: RunSummary) => string | number): Row => [
    name,
    String(cell(left)),
    String(cell(right)),
  ];
  const dimensions = Object.keys({ ...left.spent, ...right.spent });
  return [
    "Outcome",
    both("status", ({ status, reason }) => (reason ? `${status}: ${reason}` : status)),
    both("steps done", (run) => run.steps),
    both("replans", (run) => run.replans),
    ...dimensions.map((name) => both(`${name} spent`, (run) => run.spent[name] ?? 0)),
    facts.length > 0 ? "Facts that ended up different" : "Every fact ended up the same",
    ...facts.map(({ fact, left, right }): Row => [factText(fact), valueText(left), valueText(right)]),
    steps.length > 0 ? "Steps" : "Neither took a step",
    ...steps.map(({ left, right }, index): Row => [String(index + 1), left ?? "–", right ?? "–"]),
  ];
}

export function Compare({ left, right }: { left: number; right: number }) {
  const entries = useRuns((runs) => runs.entries);
  const ends = entries
    .filter(({ record }) => record.id === left || record.id === right)
    .map(({ record }) => record.last);
  const { value, error } = useLatest(() => commands.compareRuns(left, right), [left, ends.join()]);
  const rows = useMemo(() => (value ? rowsOf(value) : []), [value]);
  function row(index: number) {
    const found = rows[index] ?? "";
    if (typeof found === "string") return <h3 className="caption compare-heading">{found}</h3>;
    const [name, ...sides] = found;
    const differs = sides[0] !== sides[1];
    return (
      <div className="compare-row" data-differs={differs}>
        <span className="muted clip" title={name}>
          {name}
        </span>
        <span className="toned" data-tone="warn">
          {differs && "≠"}
        </span>
        {sides.map((side, index) => (
          <span key={index} className="mono clip" title={side}>
            {spelt(side)}
          </span>
        ))}
      </div>
    );
  }
  return (
    <section className="fill" aria-label="Comparison">
      <div className="bar compare-head">
        <div className="compare-row">
          <h2 className="caption">Compare</h2>
          <span />
          <select
            aria-label="The other run"
            value={left}
            onChange={(event) => useRuns.setState({ beside: Number(event.target.value) })}
          >
            {entries.map(
              (entry) =>
                entry.record.id !== right && (
                  <option key={entry.record.id} value={entry.record.id}>
                    Run {entry.record.id}, {runKind(entry)}
                  </option>
                ),
            )}
          </select>
          <strong>Run {right}</strong>
        </div>
      </div>
      {error && (
        <Notice banner tone="bad">
          {error}
        </Notice>
      )}
      <List label="The two runs" count={rows.length} row={row} />
    </section>
  );
}
