// How a run stands, what it waits for, and what can be done with it.

import { CircleStop, Columns2, Download, GitFork, Play, SearchCheck, X } from "lucide-react";
import { useState } from "react";
import { useCommands } from "../../app/commands";
import { commands, type RunEntry } from "../../bindings";
import { askText, attempt, Button, IconButton, Notice, plural, useLoad } from "../../components";
import { useSession } from "../../session";
import type { Cursor } from "./cursor";
import { showExport, showFork } from "./dialogs";
import { Status } from "./parts";
import { Question } from "./Questions";
import { cancelRun, isUnfinished, resumeRun, useRuns } from "./runs";
import { ensureTrust, reviewTrust } from "./Trust";
import { runKind, spelt, statuses } from "./words";

async function resume({ live, record }: RunEntry) {
  if (live && !(await ensureTrust())) return;
  if (record.status !== "refused") return resumeRun(record.id);
  const use = (reason: string) => resumeRun(record.id, reason);
  await askText({ title: "Go on despite the refusal", label: "Reason, for the record", submit: "Override", use });
}

export function RunBar({ entry, cursor }: { entry: RunEntry; cursor: Cursor }) {
  const { id, status, spec, succeeded, plans } = entry.record;
  const beside = useRuns((runs) => runs.beside);
  const other = useRuns(
    ({ entries }) =>
      (entries.find(({ record }) => record.id < id) ?? entries.findLast(({ record }) => record.id > id))?.record.id,
  );
  const [rechecking, setRechecking] = useState(false);
  const { event, show } = cursor;
  // Resuming a blocked run gives the steps that failed another chance.
  const resumable = status !== "satisfied" && (status === "blocked" || (!entry.driven && entry.questions.length === 0));
  const actions = [
    {
      id: "run.resume",
      title: "Resume the run",
      label: status === "blocked" ? "Try again" : "Resume",
      icon: Play,
      on: resumable,
      run: () => resume(entry),
    },
    {
      id: "run.cancel",
      title: "Cancel the run",
      label: "Cancel run",
      icon: CircleStop,
      on: isUnfinished(entry),
      run: () => cancelRun(id),
    },
    {
      id: "run.fork",
      title: "Fork the run at this event…",
      label: "Fork…",
      icon: GitFork,
      on: beside === null,
      run: () => event !== null && showFork(id, event),
    },
    {
      id: "run.compare",
      title: beside === null ? "Compare with another run" : "Stop comparing",
      label: "Compare",
      icon: Columns2,
      on: other !== undefined,
      pressed: beside !== null,
      run: () => useRuns.setState({ chosen: id, beside: beside === null ? other : null }),
    },
    {
      id: "run.recheck",
      title: "Recheck the run against today's library",
      label: "Recheck",
      icon: SearchCheck,
      on: true,
      run: () => setRechecking(true),
    },
    {
      id: "run.export",
      title: "Export the run…",
      label: "Export…",
      icon: Download,
      on: true,
      run: () => showExport(id),
    },
  ].filter(({ on }) => on);
  useCommands(actions);
  const replans =
    spec.strategy === "adaptive" || spec.strategy === "goap" ? plural(Math.max(0, plans - 1), "replan") : null;
  const facts = [runKind(entry), spec.strategy, plural(succeeded, "step"), replans, spec.goal ?? spec.words];
  function reveal(event: number) {
    useRuns.setState({ beside: null });
    show(event);
  }
  return (
    <>
      <div className="bar run-bar" data-run-status={status} data-shown-run={id}>
        <h2>Run {id}</h2>
        <Status status={status} />
        <span className="grow muted small clip">{facts.filter(Boolean).join(" · ")}</span>
        {actions.map(({ id, title, label, icon, pressed, run }) => (
          <Button
            key={id}
            kind="quiet"
            icon={icon}
            title={title}
            aria-pressed={pressed}
            onClick={() => void attempt(Promise.resolve<unknown>(run()))}
          >
            {label}
          </Button>
        ))}
      </div>
      <div className="run-banners">
        {entry.questions.map((asking) => (
          <Question key={`${asking.kind} ${asking.number}`} asking={asking} />
        ))}
        {entry.questions.length === 0 && <Standing entry={entry} />}
        {rechecking && <Recheck run={id} reveal={reveal} close={() => setRechecking(false)} />}
      </div>
    </>
  );
}

function Standing({ entry: { live, driven, record } }: { entry: RunEntry }) {
  const { status, reason } = record;
  const saved = useSession((session) => session.library?.saved_version);
  const { value: review } = useLoad(live && status === "blocked" ? commands.reviewTrust : null, [saved, reason]);
  if (status === "running" && live && !driven) {
    return (
      <Notice banner tone="warn">
        Nothing is driving this run. It waits to be resumed.
      </Notice>
    );
  }
  if (!reason) return null;
  const [tone, icon] = statuses[status];
  const trust = review?.trusted === false && (
    <Button onClick={() => void attempt(reviewTrust())}>Review the commands…</Button>
  );
  return (
    <Notice banner tone={tone} icon={icon} actions={trust}>
      <p data-reason>
        <strong className="run-status">{status}:</strong> {spelt(reason)}.
        {status === "blocked" && live && driven && " It goes on when the world allows."}
      </p>
    </Notice>
  );
}

/** Checks again each time that the library is saved. */
function Recheck({ run, reveal, close }: { run: number; reveal: (event: number) => void; close: () => void }) {
  const saved = useSession((session) => session.library?.saved_version);
  const { value: found, error, loading } = useLoad(() => commands.recheckRun(run), [saved]);
  const dismiss = <IconButton icon={X} label="Dismiss" onClick={close} />;
  if (loading) {
    return (
      <Notice banner actions={<Button onClick={() => void attempt(commands.cancel()).then(close)}>Cancel</Button>}>
        Replaying against today's library…
      </Notice>
    );
  }
  if (!found) {
    return (
      <Notice banner tone={error ? "bad" : "good"} actions={dismiss}>
        {error ?? "The run would go the same way with today's library."}
      </Notice>
    );
  }
  const { moment, then, today } = found;
  return (
    <Notice
      banner
      tone="warn"
      actions={
        <>
          <Button onClick={() => reveal(moment.event)}>Show</Button>
          {dismiss}
        </>
      }
    >
      <div data-divergence>
        <p>
          With today's library, the run would first differ at event {moment.event}: {moment.title}.
        </p>
        <p>
          <span className="muted">Then:</span> <code>{spelt(then)}</code>
        </p>
        <p>
          <span className="muted">Today:</span> <code>{spelt(today)}</code>
        </p>
      </div>
    </Notice>
  );
}
