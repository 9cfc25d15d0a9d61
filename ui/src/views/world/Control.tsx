// The control that edits a fact's value: a switch, a menu or a field.

import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { commands, type Datum, type FactRow } from "../../bindings";
import { attempt, messageOf, Prose } from "../../components";

const textOf = (value: Datum) => (value.kind === "unknown" ? "" : String(value.value));

export function Control({ row }: { row: FactRow }) {
  const { fact, label, control, value } = row;
  const set = (value: Datum) => commands.setFacts([{ fact, value }]);
  if (control.kind === "derived")
    return <span className="value derived mono clip">{value.kind === "unknown" ? "unknown" : textOf(value)}</span>;
  if (control.kind === "bool") {
    const truth = value.kind === "bool" ? value.value : null;
    return (
      <button
        type="button"
        className="value switch mono"
        role="checkbox"
        aria-label={label}
        aria-checked={truth ?? "mixed"}
        onClick={() => void attempt(set({ kind: "bool", value: !truth }))}
      >
        {truth === null ? "unknown" : String(truth)}
        <i />
      </button>
    );
  }
  if (control.kind === "name" && control.choices.length > 0) {
    return (
      <select
        className="value mono"
        aria-label={label}
        value={textOf(value)}
        data-saved
        onChange={({ target: { value } }) => void attempt(set(value ? { kind: "name", value } : { kind: "unknown" }))}
      >
        {control.choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
        <option value="">unknown</option>
      </select>
    );
  }
  const { kind } = control;
  const save = (text: string) =>
    set(
      kind !== "text" && /^(unknown)?$/.test(text.trim())
        ? { kind: "unknown" }
        : { kind, value: kind === "text" ? text : text.trim() },
    );
  return (
    <ValueField
      label={label}
      kind={kind}
      saved={textOf(value)}
      placeholder={value.kind === "unknown" ? "unknown" : ""}
      save={save}
    />
  );
}

/** The text with `by` added to it, if it is a decimal or a date. */
function stepped(text: string, kind: string, by: number): string | null {
  if (kind === "date") {
    const date = new Date(
      text ? Date.parse(text) + by * 86_400_000 : Date.now() - new Date().getTimezoneOffset() * 60_000,
    );
    return Number.isNaN(date.getTime()) ? null : date.toISOString().slice(0, 10);
  }
  if (kind !== "number" || !/^-?\d*\.?\d*$/.test(text) || text.length > 14) return null;
  return (Number(text) + by).toFixed(text.split(".")[1]?.length ?? 0);
}

interface FieldProps {
  label: string;
  kind: string;
  saved: string;
  placeholder: string;
  save: (text: string) => Promise<unknown>;
}

/** Enter, or leaving it, saves. The arrow keys step a number or a date, and save each step. */
export function ValueField({ label, kind, saved, placeholder, save }: FieldProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const [sent, setSent] = useState<string | null>(null);
  const [error, setError] = useState<string | null>(null);
  /** A held key outruns the disk, so only the newest value waits for the write in flight. */
  const queue = useRef({ next: null as string | null, busy: false, timer: 0 });
  // Earlier values may still be on their way back, and a step from one of them would lose key presses.
  useEffect(() => setSent((sent) => (sent === saved && !queue.current.busy ? null : sent)), [saved]);
  const shown = typed ?? sent ?? saved;

  async function commit(text: string) {
    const writes = queue.current;
    clearTimeout(writes.timer);
    writes.next = text;
    setSent(text);
    setTyped(null);
    if (writes.busy) return;
    writes.busy = true;
    for (let next: string | null = text; next !== null; next = writes.next) {
      writes.next = null;
      try {
        await save(next);
        setError(null);
      } catch (thrown) {
        setTyped(next);
        setError(messageOf(thrown));
      }
    }
    writes.busy = false;
    // What was sent may be spelt otherwise once saved, or not differ at all; either way the saved text takes over.
    writes.timer = setTimeout(() => setSent(null), 1000);
  }
  function revert() {
    setTyped(null);
    setSent(null);
    setError(null);
  }
  function onKeyDown(event: KeyboardEvent) {
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const next = by ? stepped(shown, kind, event.shiftKey ? by * 10 : by) : event.key === "Enter" ? typed : null;
    if (next !== null) void commit(next);
    else if (event.key === "Escape") revert();
    else return;
    event.preventDefault();
  }
  return (
    <>
      <input
        className="value mono"
        aria-label={label}
        aria-invalid={error !== null}
        data-saved={typed === null}
        spellCheck={false}
        value={shown}
        title={shown}
        placeholder={placeholder}
        onChange={(event) => {
          setTyped(event.target.value);
          setError(null);
        }}
        onKeyDown={onKeyDown}
        onFocus={(event) => event.target.select()}
        onBlur={() => (error ? revert() : typed !== null && void commit(typed))}
      />
      {error && (
        <span className="fact-error" role="alert">
          <Prose>{error}</Prose>
        </span>
      )}
    </>
  );
}
