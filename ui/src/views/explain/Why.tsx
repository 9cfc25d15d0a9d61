// Why a step is in the plan and why an action is not, with the best plan that bans or forces it.

import { Ban, CircleHelp, Pin } from "lucide-react";
import { useState } from "react";
import { create } from "zustand";
import { showPlanTab } from "../../app/registry";
import { type ChainLink, commands, type Drawing, type Trial } from "../../bindings";
import { amount, Badge, Button, Empty, Filter, List, Section, signed, Spinner, Split } from "../../components";
import { useSelectedStep, useSession } from "../../session";
import { NoPlan } from "./NoPlan";
import { Awaited, Blockers, steer, Unproven, useAnswer } from "./parts";
import { SideBySide } from "./SideBySide";

/** The action or step that the tab is about. */
const useSubject = create<{ step: string | null }>(() => ({ step: null }));
useSession.subscribe((now, before) => now.opened !== before.opened && useSubject.setState({ step: null }));

function askWhy(step: string) {
  useSubject.setState({ step });
  showPlanTab("why");
}

const standings = ["in the plan", "", "can’t be taken", "no bearing"] as const;

export function Why() {
  const status = useSession((session) => session.outcome?.answer?.status);
  const actions = useSession((session) => session.library?.actions) ?? [];
  const steps = useSession((session) => session.plan?.view.steps) ?? [];
  const subject = useSubject(({ step }) => step);
  const [filter, setFilter] = useState("");
  const { value: idle = [] } = useAnswer(commands.idleActions, []);
  if (!status || status === "refused" || status === "limit") return <NoPlan />;
  const [planned, blocked] = [
    new Set(steps.map(({ action }) => action)),
    new Map(idle.map((it) => [it.action, it.blocked])),
  ];
  const listed = actions
    .filter((name) => name.toLowerCase().includes(filter.split("(")[0]?.trim().toLowerCase() ?? ""))
    .map((name) => ({ name, standing: planned.has(name) ? 0 : !blocked.has(name) ? 1 : blocked.get(name) ? 2 : 3 }))
    .sort((a, b) => a.standing - b.standing);
  function row(index: number) {
    const { name, standing } = listed[index] ?? { name: "", standing: 1 };
    return (
      <>
        <span className="grow mono clip" title={name} data-action={name} data-standing={standings[standing]}>
          {name}
        </span>
        {standing !== 1 && (
          <Badge tone={standing === 0 ? "accent" : standing === 2 ? "warn" : "plain"}>{standings[standing]}</Badge>
        )}
      </>
    );
  }
  const at = listed.findIndex(({ name }) => name === subject?.split("(")[0]);
  return (
    <Split name="the actions" side="left" size={250}>
      <>
        <div className="bar plan-tabs">
          <Filter
            label="Action or step"
            placeholder="An action, or step(a, b)"
            value={filter}
            onChange={setFilter}
            onKeyDown={(event) =>
              event.key === "Enter" &&
              filter.trim() &&
              askWhy(filter.includes("(") ? filter.trim() : (listed[0]?.name ?? filter))
            }
          />
        </div>
        <List
          label="Actions"
          count={listed.length}
          row={row}
          selected={at < 0 ? null : at}
          onSelect={(index) => askWhy(listed[index]?.name ?? "")}
        />
      </>
      {subject === null ? (
        <Empty icon={CircleHelp} title="Choose an action">
          <p>
            For one in the plan, see what it is for and the best plan without it. For any other, see the best plan with
            it, or what blocks it.
          </p>
        </Empty>
      ) : (
        <Answer key={subject} step={subject} />
      )}
    </Split>
  );
}

async function why(step: string) {
  const not = await commands.whyNot(step);
  if (!not.why.planned) return { chain: null, idle: !not.why.contributes, trial: not.why.with, drawing: not.blockers };
  const { why, blockers } = await commands.whyStep(step, 0);
  return { chain: why.chain, idle: false, trial: why.without, drawing: blockers };
}

function Answer({ step }: { step: string }) {
  const answer = useAnswer(() => why(step), [step]);
  return (
    <Awaited answer={answer} doing="Planning with and without it…">
      {({ chain, idle, trial, drawing }) => (
        <>
          <div className="section why" data-why={step}>
            <div className="row">
              <h3 className="grow">
                {chain ? "Why" : "Why not"} <code>{step}</code>?
              </h3>
              {chain ? (
                <Button icon={Ban} onClick={() => steer([step], [])}>
                  Ban
                </Button>
              ) : (
                <Button icon={Pin} onClick={() => steer([], [step])}>
                  Force
                </Button>
              )}
            </div>
            {chain && <Chain links={chain} />}
            {idle && <p>Nothing that it does bears on this goal.</p>}
            {trial.plan && <Difference trial={trial} banned={chain !== null} />}
          </div>
          <Unproven lines={trial.unproven} />
          <Tried trial={trial} drawing={drawing} title={chain ? "Without it" : "With it"} />
        </>
      )}
    </Awaited>
  );
}

function Tried({ trial, drawing, title }: { trial: Trial; drawing: Drawing; title: string }) {
  const view = useSession((session) => session.plan?.view);
  if (trial.status === "unsolvable")
    return (
      <Blockers blockers={trial.blockers} drawing={drawing}>
        {title}, there is no plan.
      </Blockers>
    );
  if (!trial.plan || !view) return null;
  const forgone = view.prefers.reduce((sum, { met, worth }) => sum + (met ? 0 : worth), 0);
  return <SideBySide titles={["Current", title]} plans={[{ ...view, forgone }, trial.plan]} rows={trial.rows} />;
}

function Chain({ links }: { links: ChainLink[] }) {
  if (links.length === 0) return <p>No later step and no part of the goal reads what it sets.</p>;
  return (
    <ol className="chain" tabIndex={0} aria-label="Its chain to the goal">
      {links.map(({ gives, to }, index) => (
        <li key={index}>
          <span className="muted">{index === 0 ? "It gives" : "which gives"}</span> <code>{gives}</code>{" "}
          <span className="muted">to</span> {to === null ? <strong>the goal</strong> : <code>{to}</code>}
        </li>
      ))}
    </ol>
  );
}

function Difference({ trial: { plan, difference, status }, banned }: { trial: Trial; banned: boolean }) {
  const best = status === "optimal" ? "the best plan" : "the best plan found";
  return (
    <p data-difference={difference}>
      {banned ? "Without" : "With"} it,{" "}
      {plan ? (
        <>
          {best} costs <strong>{amount(plan.cost)}</strong>
          {difference !== null && ` (${signed(difference)})`}
        </>
      ) : status === "limit" ? (
        "no plan was found in time"
      ) : (
        "there is no plan"
      )}
      .
    </p>
  );
}

/** The inspector's section on the selected step. */
export function WhyThisStep() {
  const index = useSelectedStep();
  const step = useSession((session) => session.plan?.view.steps[index ?? -1]?.label);
  const { value, loading } = useAnswer(step === undefined ? null : () => commands.whyStep(step, index ?? 0), [
    step,
    index,
  ]);
  if (step === undefined) return null;
  return (
    <Section title="Why this step" actions={loading && <Spinner />}>
      {value?.why.step === step && (
        <>
          <Chain links={value.why.chain} />
          <Difference trial={value.why.without} banned />
        </>
      )}
      <div className="row">
        <Button onClick={() => askWhy(step)}>Compare</Button>
        <Button icon={Ban} onClick={() => steer([step], [])}>
          Ban
        </Button>
        <Button icon={Pin} title="Keep it in every plan" onClick={() => steer([], [step])}>
          Force
        </Button>
      </div>
    </Section>
  );
}
