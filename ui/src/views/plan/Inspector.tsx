// The details of the selected or playing step; or, with none, of the whole plan.

import { FileCode2, X } from "lucide-react";
import { Activity, memo } from "react";
import { showView, Slot } from "../../app/registry";
import type { ShownPlan, StepView } from "../../bindings";
import { amount, Badge, IconButton, Pane, plural, Section } from "../../components";
import { select, usePlayhead, useSelectedStep, useSession } from "../../session";
import { Remedies } from "../explain/NoPlan";
import { Changes, Clauses, Pairs, revealOrigin } from "./parts";
import { Improvements, SearchSettings } from "./Searching";

export function Inspector() {
  const plan = useSession((session) => session.plan);
  const selected = useSelectedStep();
  const at = usePlayhead((playhead) => playhead.inspected);
  const index = selected ?? at - 1;
  const step = plan?.view.steps[index];
  // With no step to show, the first is made ready in a quiet moment.
  const [mode, ready] = step ? (["visible", step] as const) : (["hidden", plan?.view.steps[0]] as const);
  const actions = (
    <Activity mode={mode}>
      <IconButton icon={FileCode2} label="Show the action in the library" onClick={() => revealOrigin(step?.origin)} />
      {selected !== null && <IconButton icon={X} label="Back to the whole plan" onClick={() => select(null)} />}
    </Activity>
  );
  return (
    <Pane title={step ? `Step ${index + 1}` : plan ? "Summary" : "Details"} actions={actions}>
      <div className="scroll inspector" tabIndex={0} role="group" aria-label="Inspector">
        <Activity mode={mode}>
          {plan && ready && <StepDetails plan={plan} step={ready} index={step ? index : 0} />}
        </Activity>
        {step && selected !== null ? (
          <Slot name="plan.step" />
        ) : (
          // Hiding it takes less of a frame than taking it away.
          <div hidden={!!step}>
            <Overview />
          </div>
        )}
      </div>
    </Pane>
  );
}

const Overview = memo(function Overview() {
  const plan = useSession((session) => session.plan);
  const diagnosis = useSession((session) =>
    session.outcome?.answer?.status === "unsolvable" ? session.diagnosis : null,
  );
  return (
    <>
      {plan ? <Summary plan={plan} /> : diagnosis && <Remedies diagnosis={diagnosis} />}
      <Improvements />
      <About />
      <Slot name="plan.summary" />
      <SearchSettings />
    </>
  );
});

/** A library with only plain costs has one dimension, which says no more than the total. */
const dimensions = (costs: Record<string, number>) =>
  Object.entries(costs).filter(([name], _, all) => all.length > 1 || name !== "cost");

const StepDetails = memo(function StepDetails({
  plan,
  step,
  index,
}: {
  plan: ShownPlan;
  step: StepView;
  index: number;
}) {
  const closes = plan.hazards?.closures.filter(({ at }) => at === index) ?? [];
  const landed = [...step.landed_before, ...step.landed_after];
  return (
    <>
      <div className="section">
        <h3 className="subject">{step.label}</h3>
        {step.about && <p>{step.about}</p>}
        {step.source && (
          <p>
            <cite>{step.source}</cite>
          </p>
        )}
        {closes.map(({ goal }) => (
          <p key={goal}>
            <Badge tone="warn">closes off</Badge> <code>{goal}</code> for good
          </p>
        ))}
      </div>
      {step.trigger.length > 0 && (
        <Section title="Trigger">
          <Clauses items={step.trigger} sign="met" />
        </Section>
      )}
      {step.needs.length > 0 && (
        <Section title="Needs">
          <Clauses items={step.needs} sign="met" />
        </Section>
      )}
      {step.effects.length > 0 && (
        <Section title="Effects">
          <Clauses items={step.effects} sign="effect" />
        </Section>
      )}
      {step.later.length > 0 && (
        <Section title={`Later, on ${step.due}`}>
          <Clauses items={step.later} sign="effect" />
        </Section>
      )}
      <Section title="Changes">
        <Changes changes={step.changes} />
      </Section>
      {landed.map(({ label, on, changes }, at) => (
        <Section key={at} title={`Lands on ${on}`}>
          <p className="muted">
            From <code>{label}</code>
          </p>
          <Changes changes={changes} />
        </Section>
      ))}
      <Section title="Cost">
        <Pairs
          pairs={[
            ["Weighted", amount(step.cost)],
            ...dimensions(step.costs).map(([name, cost]) => [name, amount(cost)] as const),
          ]}
        />
      </Section>
      {plan.view.dated && (
        <Section title="Dates">
          <Pairs
            pairs={[
              ["Starts", step.starts],
              ["Ends", step.ends],
              ["Deadline", step.by],
              ["Slack", step.slack !== null && plural(step.slack, "day")],
            ]}
          />
        </Section>
      )}
    </>
  );
});

function Summary({ plan: { view, budget } }: { plan: ShownPlan }) {
  const caps = new Map(budget);
  const spent = ([name, cost]: [string, number]) => {
    const cap = caps.get(name);
    return [name, cap === undefined ? amount(cost) : `${amount(cost)} of ${amount(cap)}`] as const;
  };
  const costs = Object.entries(view.costs).filter(([name]) => caps.has(name) || dimensions(view.costs).length > 0);
  return (
    <>
      <Section title="Goal">
        <h4 className="subject">{view.goal}</h4>
        {view.steps.length === 0 && <p>It needs no steps from this world.</p>}
        <Clauses items={view.wants} sign="met" />
        <Clauses items={view.keeps.map((keep) => `always ${keep}`)} sign="met" />
        {view.prefers.map(({ want, worth, met }) => (
          <Clauses
            key={want}
            items={[`${want} (${met ? "worth" : "forgone, for"} ${amount(worth)})`]}
            sign={met ? "met" : "forgone"}
          />
        ))}
      </Section>
      <Section title="Cost">
        <Pairs
          pairs={[
            ["Total", amount(view.cost)],
            ...costs.map(spent),
            ["Steps", amount(view.steps.length)],
            ["Ends on", view.dated && view.ends],
          ]}
        />
      </Section>
    </>
  );
}

function About() {
  const library = useSession((session) => session.library);
  if (!library || (!library.about && library.warnings.length === 0)) return null;
  return (
    <Section title="About this library">
      {library.about && <p className="muted">{library.about}</p>}
      {library.warnings.length > 0 && (
        <button type="button" className="link" onClick={() => showView("library")}>
          {plural(library.warnings.length, "warning")}
        </button>
      )}
    </Section>
  );
}
