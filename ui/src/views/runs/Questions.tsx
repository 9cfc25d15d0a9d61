// What a run waits for a person to answer.

import { Hand } from "lucide-react";
import { useState } from "react";
import { useCommands } from "../../app/commands";
import type { Asking, QuestionKind, RunAnswer } from "../../bindings";
import { attempt, Button, Dialog, Field, Notice, showDialog } from "../../components";
import { CommandLine, Effects, filled } from "./parts";
import { answer } from "./runs";
import { stepText } from "./words";

const headings: Record<QuestionKind, [string, string]> = {
  approval: ["Approve ", "?"],
  sign_off: ["Sign off this plan? ", ""],
  manual: ["Do ", ", then tick it off."],
  in_doubt: ["", " was cut off midway. Find out whether it happened."],
};

/** The first is the usual answer. */
function answers(asking: Asking): [string, () => unknown][] {
  const say = (reply: RunAnswer) => () => answer(asking, reply);
  const [approve, done] = [say({ kind: "approve" }), say({ kind: "done", value: [] })];
  const reject = () => showDialog((close) => <Reject asking={asking} close={close} />);
  const found = () => showDialog((close) => <Found asking={asking} close={close} />);
  switch (asking.kind) {
    case "approval":
      return [
        ["Approve", approve],
        ["Reject…", reject],
      ];
    case "sign_off":
      return [
        ["Sign off", approve],
        ["Reject…", reject],
      ];
    case "manual":
      return [
        ["Done", done],
        ["Done, with findings…", found],
        ["Reject…", reject],
      ];
    case "in_doubt":
      return [
        ["It happened", done],
        ["Run it again", approve],
        ["Do without it…", reject],
      ];
  }
}

const subject = ({ kind, steps }: Asking) => (kind === "sign_off" ? "the plan" : steps.map(stepText).join());

export function Question({ asking }: { asking: Asking }) {
  const all = answers(asking);
  useCommands(
    all.map(([title, run]) => ({
      id: `answer ${title} ${asking.number}`,
      title: `Answer on ${subject(asking)}: ${title}`,
      run,
    })),
  );
  const [before, after] = headings[asking.kind];
  // The second click of a double click could land on the next question.
  const buttons = all.map(([title, run], index) => (
    <Button
      key={title}
      kind={index === 0 && asking.kind !== "in_doubt" ? "primary" : "plain"}
      onClick={(event) => event.detail < 2 && void attempt(Promise.resolve(run()))}
    >
      {title}
    </Button>
  ));
  return (
    <Notice banner tone="warn" icon={Hand} actions={buttons}>
      <div className="stack" data-question={asking.kind}>
        <p>
          {before}
          <code>{asking.steps.map(stepText).join(" → ")}</code>
          {after}
          {!asking.live && <span className="muted"> This is a simulation.</span>}
        </p>
        {asking.line && <CommandLine line={asking.line} />}
      </div>
    </Notice>
  );
}

function Reject({ asking, close }: { asking: Asking; close: () => void }) {
  const [reason, setReason] = useState("");
  return (
    <Dialog
      title={`Reject ${subject(asking)}`}
      submit="Reject"
      onSubmit={() => answer(asking, { kind: "reject", value: reason.trim() })}
      onClose={close}
    >
      <Field
        label="Reason, for the record"
        hint={asking.kind === "sign_off" ? "The run is cancelled." : "The run goes on without this step, if it can."}
      >
        <input value={reason} onChange={(event) => setReason(event.target.value)} />
      </Field>
    </Dialog>
  );
}

function Found({ asking, close }: { asking: Asking; close: () => void }) {
  const [effects, setEffects] = useState([""]);
  return (
    <Dialog
      title={`Tick off ${subject(asking)}`}
      submit="Done"
      onSubmit={() => answer(asking, { kind: "done", value: filled(effects) })}
      onClose={close}
    >
      <Effects label="What it found, in place of its declared effects" effects={effects} onChange={setEffects} />
    </Dialog>
  );
}
