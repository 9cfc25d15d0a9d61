// A fact that an answer asks for, with its control, wherever the question appears.

import { commands } from "../../bindings";
import { attempt, Button, useLoad } from "../../components";
import { useSession } from "../../session";
import { Control } from "./Control";

export function AskedFact({ label, about }: { label: string; about: string }) {
  const stamp = useSession((session) => session.world?.stamp);
  const { value: row } = useLoad(() => commands.fact(label), [label, stamp]);
  const answer = (value: boolean) => () =>
    row && void attempt(commands.setFacts([{ fact: row.fact, value: { kind: "bool", value } }]));
  return (
    <div className="asked row wrap" data-asked={label}>
      <p className="grow">
        <code>{label}</code> <span className="muted">{about}</span>
      </p>
      {row?.control.kind === "bool" ? (
        <span className="row">
          <Button aria-label={`${label} is true`} onClick={answer(true)}>
            True
          </Button>
          <Button aria-label={`${label} is false`} onClick={answer(false)}>
            False
          </Button>
        </span>
      ) : (
        row && <Control row={row} />
      )}
    </div>
  );
}
