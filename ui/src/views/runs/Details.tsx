// The inspector of a replay: one event in full, or one fact's history.

import { GitFork, X } from "lucide-react";
import { memo } from "react";
import type { EventDetails, FactKey, Receipt, Scene } from "../../bindings";
import { duration, IconButton, Pane, plural, Section } from "../../components";
import { type Cursor, placeOf } from "./cursor";
import { showFork } from "./dialogs";
import { FactHistory, who } from "./FactHistory";
import { CommandLine, KindIcon } from "./parts";
import { dateText, factText, spelt } from "./words";

export const Details = memo(function Details({ scene, details }: { scene?: Scene; details?: EventDetails }) {
  if (!scene || !details) return <Pane title="Event">{null}</Pane>;
  const { moment } = scene;
  const { line, evidence, remarks, receipt } = details;
  return (
    <Pane title={`Event ${moment.event}`}>
      <div className="scroll" tabIndex={0} role="group" aria-label="The event" data-event={moment.event}>
        <div className="section">
          <h3 className="event-title">
            <KindIcon kind={moment.kind} /> {spelt(moment.title)}
          </h3>
          {moment.detail && <p>{spelt(moment.detail)}</p>}
          <p className="muted small">
            by {who(moment)} · {dateText(moment.at)} · revision {moment.revision}
          </p>
          {remarks.map((remark, index) => (
            <p key={index} className="toned" data-tone="warn">
              {spelt(remark)}
            </p>
          ))}
        </div>
        {details.effects.length > 0 && <EffectTable {...details} />}
        {line && (
          <Section title="Command">
            <CommandLine line={line} />
          </Section>
        )}
        {receipt && <Output {...receipt} />}
        {evidence.length > 0 && (
          <Section title="Evidence">
            {evidence.map(([key, value]) => (
              <code key={key}>{spelt(`${key} = ${value}`)}</code>
            ))}
          </Section>
        )}
      </div>
    </Pane>
  );
});

function EffectTable({ effects, more_effects }: EventDetails) {
  return (
    <table className="step-effects">
      <thead>
        <tr>
          <th>Effect on</th>
          <th>Declared</th>
          <th>Observed</th>
        </tr>
      </thead>
      <tbody className="mono">
        {effects.map(({ fact, declared, observed, differs }) => (
          <tr key={fact} data-differs={differs}>
            <td>{fact}</td>
            <td>{spelt(declared ?? "–")}</td>
            <td>
              {differs && "≠ "}
              {spelt(observed ?? "–")}
            </td>
          </tr>
        ))}
        {more_effects > 0 && (
          <tr>
            <td colSpan={3} className="muted">
              and {plural(more_effects, "more effect")}
            </td>
          </tr>
        )}
      </tbody>
    </table>
  );
}

function Output({ exit_code, millis, stdout, stderr, truncated }: Receipt) {
  const notes = [
    exit_code !== null && `exit code ${exit_code}`,
    duration(millis),
    truncated && "only the end was kept",
  ];
  return (
    <Section title="Output">
      <p className="muted small">{notes.filter(Boolean).join(" · ")}</p>
      {stdout && <pre className="command-output">{spelt(stdout)}</pre>}
      {stderr && (
        <>
          <p className="muted small">standard error</p>
          <pre className="command-output">{spelt(stderr)}</pre>
        </>
      )}
    </Section>
  );
}

export function FactDetails({
  run,
  fact,
  cursor,
  onClose,
}: {
  run: number;
  fact: FactKey;
  cursor: Cursor;
  onClose: () => void;
}) {
  const { all, event: now, show } = cursor;
  const opener = (event: number) => (all.events[placeOf(all.events, event)] === event ? () => show(event) : undefined);
  const actions = (
    <>
      {now !== null && (
        <IconButton
          icon={GitFork}
          label="Fork here with another value"
          onClick={() => showFork(run, now, `${factText(fact)} = `)}
        />
      )}
      <IconButton icon={X} label="Back to the event" onClick={onClose} />
    </>
  );
  return (
    <Pane title="History" actions={actions}>
      <div className="scroll pad stack">
        <h3 className="subject">{factText(fact)}</h3>
        <FactHistory fact={fact} run={run} opener={opener} />
      </div>
    </Pane>
  );
}
