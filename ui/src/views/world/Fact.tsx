// One fact: its name, the control that suits its type, and what playing has made of it.

import { Eraser, History, Radar, RotateCcw } from "lucide-react";
import { memo } from "react";
import { showHistory, showSource } from "../../app/registry";
import { commands, type FactRow } from "../../bindings";
import { attempt, IconButton } from "../../components";
import { seek, usePlayed } from "../../session";
import { Control } from "./Control";

/** Rows come afresh from Rust after every edit, and most are as they were. */
export const Fact = memo(FactLine, ({ row: a }, { row: b }) => a === b || JSON.stringify(a) === JSON.stringify(b));

function FactLine({ row }: { row: FactRow }) {
  const { fact, label, about, control, value, in_file, sensed, place } = row;
  const stored = control.kind !== "derived";
  const notes = [
    label,
    about,
    in_file !== null && `Edited: the file says ${in_file}.`,
    sensed && "Read by a sensor in live runs.",
  ];
  return (
    <div className="fact row" data-fact={label} data-edited={in_file !== null}>
      <span className="sign" aria-hidden>
        {in_file !== null ? "●" : value.kind === "unknown" ? "?" : sensed && <Radar />}
      </span>
      <span
        className="name mono clip"
        title={notes.filter(Boolean).join("\n")}
        onDoubleClick={() => place && showSource(place)}
      >
        {label}
      </span>
      {in_file !== null && <span className="unseen">edited</span>}
      <Played fact={label} />
      <Control row={row} />
      {stored && (
        <span className="tools row">
          {in_file !== null && (
            <IconButton
              icon={RotateCcw}
              label={`Reset ${label} to ${in_file}`}
              onClick={() => void attempt(commands.resetFacts(fact))}
            />
          )}
          {value.kind !== "unknown" && (
            <IconButton
              icon={Eraser}
              label={`Make ${label} unknown`}
              onClick={() => void attempt(commands.setFacts([{ fact, value: { kind: "unknown" } }]))}
            />
          )}
          <IconButton icon={History} label={`Show the history of ${label}`} onClick={() => showHistory(label)} />
        </span>
      )}
    </div>
  );
}

/** The style sheet hides the control behind it, so that a step or a rewind renders nothing else. */
function Played({ fact }: { fact: string }) {
  const played = usePlayed(fact);
  if (!played) return null;
  return (
    <>
      {played.latest && <span key={played.step} className="flash" />}
      <button
        type="button"
        className="played mono clip"
        title={`Step ${played.step} changes this. Click to rewind and edit.`}
        onClick={() => seek(0)}
      >
        {played.latest && <span className="muted">{played.before} → </span>}
        {played.after}
      </button>
    </>
  );
}
