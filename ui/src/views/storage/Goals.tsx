// The goals on record, each with the states that it may move to.

import { useState } from "react";
import { commands, type GoalEntry, type GoalStatus } from "../../bindings";
import { Badge, Button, Dialog, messageOf, Notice, useLoad } from "../../components";
import { setGoal, useSession } from "../../session";

export function Goals({ close }: { close: () => void }) {
  const log = useSession((session) => session.log);
  const { value: goals, error } = useLoad(commands.goalRecords, [log]);
  const [refusal, setRefusal] = useState<string | null>(null);
  function move(goal: GoalEntry, status: GoalStatus) {
    commands.moveGoal(goal.id ?? goal.title, status, "").then(
      () => setRefusal(null),
      (thrown) => setRefusal(messageOf(thrown)),
    );
  }
  function plan(goal: GoalEntry) {
    void setGoal({ kind: "goal", text: goal.wants });
    close();
  }
  return (
    <Dialog title="Goals and their states" onClose={close} wide>
      {(error ?? refusal) && <Notice tone="bad">{error ?? refusal}</Notice>}
      {goals?.length === 0 && <p className="muted">The library names no goal, and none is on record.</p>}
      {goals?.map((goal) => (
        <div key={goal.id ?? goal.title} className="row" data-goal-record={goal.title}>
          <div className="grow clip">
            {goal.title} {goal.current && <Badge tone="accent">current</Badge>}{" "}
            {goal.holds && <Badge tone="good">holds now</Badge>}
            <p className="muted clip" title={goal.reason || goal.wants}>
              {goal.reason || goal.wants}
            </p>
          </div>
          <select
            aria-label={`State of ${goal.title}`}
            value={goal.status}
            disabled={goal.next.length === 0}
            onChange={(event) => move(goal, event.target.value as GoalStatus)}
          >
            {[goal.status, ...goal.next].map((status) => (
              <option key={status}>{status}</option>
            ))}
          </select>
          <Button disabled={goal.holds === null} onClick={() => plan(goal)}>
            Plan
          </Button>
        </div>
      ))}
    </Dialog>
  );
}
