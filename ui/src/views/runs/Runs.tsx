// The Runs view: every run on the left, and the replay of one of them.

import { History, Import, Plus, Rocket } from "lucide-react";
import { useEffect, useState } from "react";
import { runCommand } from "../../app/commands";
import { useNavigation } from "../../app/registry";
import { commands, type FactKey } from "../../bindings";
import { attempt, Button, Dialog, Empty, IconButton, List, Notice, Pane, plural, Split } from "../../components";
import { FactHistory } from "./FactHistory";
import { showNewRun } from "./NewRun";
import { Status } from "./parts";
import { Replay } from "./Replay";
import { shownRun, useRuns } from "./runs";
import { dateText, factText, runKind } from "./words";

export function Runs() {
  const entry = useRuns(shownRun);
  const error = useRuns((runs) => runs.error);
  return (
    <>
      {error && (
        <Notice banner tone="bad">
          {error}
        </Notice>
      )}
      {entry ? (
        <Split name="the runs" side="left" size={216}>
          <RunList />
          <Replay key={`${entry.record.id} ${entry.record.started_at}`} entry={entry} />
        </Split>
      ) : (
        <Empty icon={History} title="No runs yet">
          <p>
            A run carries the goal through, step by step, and plans again when the world changes. Each is recorded, to
            replay, fork and compare.
          </p>
          <div className="row">
            <Button kind="primary" icon={Rocket} onClick={() => showNewRun()}>
              New run…
            </Button>
            <Button icon={Import} onClick={() => runCommand("run.import")}>
              Import a run…
            </Button>
          </div>
        </Empty>
      )}
      <BlackboardHistory />
    </>
  );
}

function RunList() {
  const entries = useRuns((runs) => runs.entries);
  const shown = useRuns(shownRun);
  function row(index: number) {
    const entry = entries[index];
    if (!entry) return null;
    const { id, status, succeeded, started_at } = entry.record;
    return (
      <div className="grow" data-run={id} title={`Started ${dateText(started_at)}`}>
        <div className="row">
          <strong className="grow clip">Run {id}</strong>
          <Status status={status} />
        </div>
        <div className="muted small clip">
          {runKind(entry)} · {plural(succeeded, "step")} · {dateText(started_at).replace(/ \d{4}|:\d\d$/g, "")}
        </div>
      </div>
    );
  }
  const actions = (
    <>
      <IconButton icon={Import} label="Import a run" onClick={() => runCommand("run.import")} />
      <IconButton icon={Plus} label="New run" keys="Ctrl+R" onClick={() => showNewRun()} />
    </>
  );
  return (
    <Pane title="Runs" actions={actions}>
      <List
        label="All runs"
        count={entries.length}
        rowHeight={48}
        row={row}
        selected={shown && entries.indexOf(shown)}
        onSelect={(index) => useRuns.setState({ chosen: entries[index]?.record.id ?? null, beside: null })}
      />
    </Pane>
  );
}

/** The history on the real blackboard, which the World pane asks for. */
function BlackboardHistory() {
  const asked = useNavigation((navigation) => navigation.history);
  const [fact, setFact] = useState<FactKey | null>(null);
  useEffect(() => {
    if (asked === null) return;
    useNavigation.setState({ history: null });
    void attempt(commands.fact(asked)).then((row) => setFact(row?.fact ?? null));
  }, [asked]);
  return (
    fact && (
      <Dialog title={`History of ${factText(fact)}`} onClose={() => setFact(null)}>
        <FactHistory fact={fact} run={null} />
      </Dialog>
    )
  );
}
