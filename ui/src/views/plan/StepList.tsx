// The plan as a list, in the order in which it is played.

import { Check, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { ShownPlan, StepView } from "../../bindings";
import { amount, Badge, Empty, List } from "../../components";
import { select, usePlayhead, useSelectedStep, useSession } from "../../session";
import { changeText, revealOrigin } from "./parts";

/** A row for each step, with its number and label, and then whatever `rest` gives. */
export function StepRows({
  plan,
  label,
  rest,
}: {
  plan: ShownPlan;
  label: string;
  rest: (step: StepView, index: number) => ReactNode;
}) {
  const at = usePlayhead((playhead) => playhead.at);
  const selected = useSelectedStep();
  const { steps } = plan.view;
  if (steps.length === 0) return <Empty icon={Check} title="The goal needs no steps" />;
  function row(index: number) {
    const step = steps[index];
    const mark =
      index + 1 < at ? <Check aria-label="Done" /> : index + 1 === at ? <Play aria-label="Playing" /> : index + 1;
    return (
      step && (
        <>
          <span
            className="step-number toned"
            data-tone={index + 1 < at ? "good" : index + 1 === at ? "accent" : "plain"}
          >
            {mark}
          </span>
          <span className="step-label mono clip" title={step.label} data-step={step.action}>
            {step.label}
          </span>
          {rest(step, index)}
        </>
      )
    );
  }
  return (
    <List
      label={label}
      count={steps.length}
      rowHeight={30}
      row={row}
      selected={selected ?? (at > 0 && at <= steps.length ? at - 1 : null)}
      onSelect={(index) => select(plan.drawing.nodes[index]?.id ?? null)}
      onOpen={(index) => revealOrigin(steps[index]?.origin)}
    />
  );
}

export function StepList() {
  const plan = useSession((session) => session.plan);
  if (!plan) return null;
  const rest = (step: StepView, index: number) => {
    const [badge, changes] = [plan.drawing.nodes[index]?.badge, step.changes.map(changeText).join(", ")];
    return (
      <>
        <span className="grow mono muted clip" title={changes}>
          {changes}
        </span>
        {badge && <Badge tone={badge.tone}>{badge.text}</Badge>}
        <span className="step-cost">{amount(step.cost)}</span>
      </>
    );
  };
  return (
    <>
      <div className="list-head caption" aria-hidden>
        <span className="step-number">#</span>
        <span className="step-label">Step</span>
        <span className="grow">Changes</span>
        <span>Cost</span>
      </div>
      <StepRows plan={plan} label="Steps" rest={rest} />
    </>
  );
}
