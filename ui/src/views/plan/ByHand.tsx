// Takes steps by hand, or from another planner's plan, and lets the planner finish. Nothing is written.

import { Check, FileInput, Footprints, Trash2, Undo2, WandSparkles, X } from "lucide-react";
import { useState } from "react";
import { create } from "zustand";
import { useCommands } from "../../app/commands";
import { showPlanTab } from "../../app/registry";
import { commands, type HandStep } from "../../bindings";
import {
  amount,
  askOpenPath,
  attempt,
  Badge,
  Button,
  Empty,
  Filter,
  IconButton,
  List,
  Notice,
  Prose,
  Spinner,
  Split,
  toast,
  useLoad,
} from "../../components";
import { useSession } from "../../session";
import { changeText } from "./parts";

/** Kept while other tabs are shown. */
const useTaken = create<(HandStep & { planned?: boolean })[]>(() => []);
useSession.subscribe((now, before) => now.opened !== before.opened && useTaken.setState([], true));

export async function loadPlan(path: string) {
  useTaken.setState(await commands.readPlan(path), true);
  showPlanTab("hand");
}

export const choosePlan = () => askOpenPath("Open a plan from any planner", loadPlan);

export function ByHand() {
  const taken = useTaken();
  const stamp = useSession((session) => session.outcome?.stamp);
  const [filter, setFilter] = useState("");
  const [chosen, setChosen] = useState<number | null>(null);
  const [finishing, setFinishing] = useState(false);
  const labels = taken.map(({ label }) => label);
  const { value: now, error, loading } = useLoad(() => commands.trySteps(taken, filter), [taken, filter, stamp]);
  const moves = now && !now.broke ? now.moves : [];
  const done = !!now?.reached;

  function take(index: number) {
    const move = moves[index];
    if (move && !loading) useTaken.setState([...taken, { label: move.label, waits: 0 }], true);
    setChosen(null);
  }
  async function finish() {
    setFinishing(true);
    const rest = await attempt(commands.finishSteps(taken));
    setFinishing(false);
    if (!rest || useTaken.getState() !== taken) return;
    if (rest.status === "unsolvable") toast("No plan reaches the goal from here. Take a step back.", "warn");
    if (rest.status === "limit") toast("The search ended before it found a plan from here.", "warn");
    useTaken.setState([...taken, ...rest.steps.map((step) => ({ ...step, planned: true }))], true);
  }
  const back = () => useTaken.setState(taken.slice(0, now?.broke?.at ?? -1), true);
  useCommands([
    { id: "hand.finish", title: "Let the planner finish", run: finish },
    { id: "hand.back", title: "Take back a step", run: back },
  ]);

  function takenRow(index: number) {
    const failed = now?.broke?.at ?? Infinity;
    const mark = index === failed ? <X aria-label="Fails" /> : index < failed && <Check aria-label="Works" />;
    return (
      <>
        <span className="step-number muted">{index + 1}</span>
        <span className="row toned" data-tone={index === failed ? "bad" : "good"}>
          {mark}
        </span>
        <span className={`grow mono clip ${index > failed ? "muted" : ""}`} title={labels[index]} data-taken>
          {labels[index]}
        </span>
        {taken[index]?.planned && <Badge tone="accent">planner</Badge>}
      </>
    );
  }
  function moveRow(index: number) {
    const changes = moves[index]?.changes.map(changeText).join(", ");
    return (
      <div
        className="grow"
        data-move
        onClick={(event) => {
          event.stopPropagation();
          take(index);
        }}
      >
        <div className="mono clip">{moves[index]?.label}</div>
        <div className="small muted clip" title={changes}>
          {changes || "changes nothing"}
        </div>
      </div>
    );
  }
  return (
    <>
      {error && (
        <Notice banner tone="bad">
          {error}
        </Notice>
      )}
      {now && (
        <Notice
          banner
          tone={now.broke ? "bad" : done ? "good" : "plain"}
          icon={now.broke || done ? undefined : Footprints}
        >
          {now.broke ? (
            <p className="sentence" data-broke>
              <Prose>{now.broke.message}</Prose>
            </p>
          ) : done ? (
            `The goal is reached, at a cost of ${amount(now.cost ?? 0)}.`
          ) : (
            <p>
              Cost so far {amount(now.cost ?? 0)}. Still unmet: <code>{now.unmet.join(", ")}</code>
            </p>
          )}
        </Notice>
      )}
      <Split name="the steps taken" side="left" size={320}>
        <>
          <div className="bar">
            <h2 className="caption grow">Taken</h2>
            {finishing ? (
              <Spinner />
            ) : (
              <Button icon={WandSparkles} disabled={!now || !!now.broke || done} onClick={() => void finish()}>
                Finish
              </Button>
            )}
            <IconButton icon={Undo2} label="Take back a step" disabled={taken.length === 0} onClick={back} />
            <IconButton
              icon={Trash2}
              label="Start over"
              disabled={taken.length === 0}
              onClick={() => useTaken.setState([], true)}
            />
            <IconButton icon={FileInput} label="Open a plan file…" onClick={() => void attempt(choosePlan())} />
          </div>
          {taken.length > 0 ? (
            <List
              label="Steps taken"
              count={taken.length}
              row={takenRow}
              selected={now?.broke?.at ?? taken.length - 1}
            />
          ) : (
            <Empty title="No steps yet">
              <p>Take one that applies, or drop in another planner’s plan to see where it breaks.</p>
            </Empty>
          )}
          {!!now?.changes.length && (
            <p className="so-far pad mono muted" tabIndex={0}>
              Now: {now.changes.map(changeText).join(", ")}
            </p>
          )}
        </>
        <>
          <div className="bar">
            <h2 className="caption">Applies now{now?.more_moves && `, first ${moves.length}`}</h2>
            <Filter label="Filter the steps that apply" value={filter} onChange={setFilter} />
          </div>
          {moves.length > 0 ? (
            <List
              label="Steps that apply"
              count={moves.length}
              rowHeight={42}
              row={moveRow}
              selected={chosen}
              onSelect={setChosen}
              onOpen={take}
            />
          ) : (
            <Empty title={now?.broke ? "Take back the step that fails" : loading ? "Looking…" : "No step applies"} />
          )}
        </>
      </Split>
    </>
  );
}
