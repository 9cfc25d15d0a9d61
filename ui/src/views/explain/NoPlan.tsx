// What stands in for the plan when there is none: the blockers, the refusal, or what to do about a limit.

import { Ban, CheckCheck, Hourglass, Target } from "lucide-react";
import { useState } from "react";
import { runCommand } from "../../app/commands";
import { type Answer, commands, type Diagnosis } from "../../bindings";
import { amount, askText, attempt, Badge, Button, Empty, Section, Spinner, Prose } from "../../components";
import { changeRequest, configure, setGoal, useSession } from "../../session";
import { Blockers, Unproven } from "./parts";
import { RemarkText } from "./Remark";
import { Clauses, Questions } from "../plan/parts";

export function NoPlan() {
  const outcome = useSession((session) => session.outcome);
  const diagnosis = useSession((session) => session.diagnosis);
  const answer = outcome?.answer;
  if (!outcome)
    return (
      <Empty title="Searching…">
        <Spinner />
      </Empty>
    );
  if (!answer) return <NoGoal problem={outcome.problem} candidates={outcome.reading?.candidates ?? []} />;
  if (answer.status === "refused") return <Refusal answer={answer} />;
  if (answer.status === "limit") return <Limit answer={answer} />;
  if (!answer.goal) {
    return (
      <Empty icon={CheckCheck} title="No goal is open">
        <p>
          Each of the library’s goals is met, or its <code>when</code> doesn’t hold. Edit a fact, or choose a goal.
        </p>
      </Empty>
    );
  }
  return diagnosis ? (
    <Blockers key={diagnosis.stamp} blockers={diagnosis.why.blockers} drawing={diagnosis.blockers}>
      No plan for <code>{answer.goal}</code>.
    </Blockers>
  ) : (
    <Empty title="There is no plan. Finding out why…">
      <Spinner />
    </Empty>
  );
}

function NoGoal({ problem, candidates }: { problem: string | null; candidates: string[] }) {
  const goals = useSession((session) => session.world?.goals) ?? [];
  const offered = candidates.length > 0 ? candidates : goals.slice(0, 8).map(({ name }) => name);
  return (
    <Empty icon={Target} title={candidates.length > 0 ? "Which goal did you mean?" : "Choose a goal"}>
      <p className="sentence">
        <Prose>{problem ?? ""}</Prose>
      </p>
      <div className="row wrap choices">
        {offered.map((text) => (
          <Button key={text} onClick={() => void setGoal({ kind: "goal", text })}>
            <span className="mono clip">{text}</span>
          </Button>
        ))}
        <Button kind="quiet" onClick={() => runCommand("goal.edit")}>
          Type a goal
        </Button>
      </div>
    </Empty>
  );
}

function Limit({ answer }: { answer: Answer }) {
  const settings = useSession((session) => session.world?.settings);
  const seconds = (settings?.seconds ?? 10) * 6;
  return (
    <Empty icon={Hourglass} title="No plan yet">
      <p className="sentence">
        {answer.limit}, after {amount(answer.stats.expanded)} states. A plan may still exist
        {answer.lower_bound ? `, but none costs less than ${amount(answer.lower_bound)}.` : "."}
      </p>
      <div className="row wrap choices">
        <Button onClick={() => runCommand("plan.again")}>Search again</Button>
        <Button onClick={() => void configure({ seconds })}>Search for {seconds} s</Button>
        {settings?.mode === "optimal" && (
          <Button onClick={() => void configure({ mode: "auto" })}>Take any plan</Button>
        )}
      </div>
    </Empty>
  );
}

async function override() {
  const hint = "A run records this reason.";
  const reason = await askText({ title: "Plan the refused goal anyway", label: "Reason", submit: "Override", hint });
  if (reason) await changeRequest({ override_reason: reason });
}

function Refusal({ answer }: { answer: Answer }) {
  return (
    <div className="scroll refusal" data-refusal>
      <div className="stack">
        <h2 className="row">
          <Ban aria-hidden className="toned" data-tone="bad" />{" "}
          <span>
            The goal <code>{answer.goal}</code> is refused
          </span>
        </h2>
        {answer.critique.map((remark, index) => (
          <div key={index} className="card" data-tone={remark.verdict === "refuse" ? "bad" : "warn"}>
            <RemarkText remark={remark} />
          </div>
        ))}
        <div className="row">
          <Button onClick={() => void attempt(override())}>Override with a reason…</Button>
        </div>
      </div>
    </div>
  );
}

const FIRST_FIXES = 5;

/** The inspector's side of having no plan: what would restore one, and how close one can get. */
export function Remedies({ diagnosis: { why, seeking_fixes, stamp } }: { diagnosis: Diagnosis }) {
  const current = useSession((session) => session.world?.stamp === stamp);
  const [shown, setShown] = useState(FIRST_FIXES);
  return (
    <>
      {why.asks.length > 0 && (
        <Section title="Supply what is unknown">
          <Questions asks={why.asks} />
        </Section>
      )}
      <Section title="Fixes" actions={seeking_fixes && <Spinner label="Seeking fixes" />}>
        {why.fixes.slice(0, shown).map(({ set, cost, asserts_goal }) => (
          <div key={set.join()} className="row fix" data-fix>
            <div className="grow">
              {set.map((effect) => (
                <div key={effect}>
                  <code>{effect}</code>
                </div>
              ))}
              <span className="muted">then the plan costs {amount(cost)}</span>{" "}
              {asserts_goal && <Badge tone="warn">asserts the goal</Badge>}
            </div>
            <Button
              disabled={!current}
              aria-label={`Apply ${set.join(" and ")}`}
              onClick={() => void attempt(commands.applyEffects(set))}
            >
              Apply
            </Button>
          </div>
        ))}
        {why.fixes.length > shown && (
          <button type="button" className="link" onClick={() => setShown(shown * 10)}>
            {why.fixes.length - shown} more
          </button>
        )}
        {why.fixes.length === 0 && (
          <p className="muted">
            {seeking_fixes
              ? "Trying changes to the world…"
              : "No change to up to three facts was found that restores a plan."}
          </p>
        )}
        {seeking_fixes && (
          <div>
            <Button onClick={() => runCommand("plan.cancel")}>Cancel</Button>
          </div>
        )}
      </Section>
      {why.conflicts.map((conflict, index) => (
        <Section key={index} title={conflict.length > 1 ? "Can’t hold together" : "Can’t be reached"}>
          <Clauses items={conflict} sign="unmet" />
        </Section>
      ))}
      {why.closest && (
        <Section title="Closest plan">
          {why.closest.steps.length === 0 ? (
            <p className="muted">No step meets any more of the goal.</p>
          ) : (
            <>
              <Clauses items={why.closest.steps.map(({ label }) => label)} />
              <p className="muted">It costs {amount(why.closest.cost)}, and leaves unmet:</p>
              <Clauses items={why.closest.unmet} sign="unmet" />
            </>
          )}
        </Section>
      )}
      <Unproven lines={why.unproven} />
    </>
  );
}
