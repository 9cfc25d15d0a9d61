// What others could do before each step and what that would cost, with each deadline's slack and each goal closed off.

import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import { showPlanTab } from "../../app/registry";
import {
  commands,
  type HazardOutcome,
  type HazardPoint,
  type Hazards as Found,
  type HazardView,
  type PlanView,
  type Tone,
} from "../../bindings";
import { Badge, Empty, plural, Section, signed, Prose } from "../../components";
import { useSelectedStep, useSession } from "../../session";
import { Clauses } from "../plan/parts";
import { NoPlan } from "./NoPlan";
import { Awaited, Unproven, useAnswer } from "./parts";

const MOST_ROWS = 500;
/** From the best to the worst. */
const tones: Record<HazardOutcome, Tone> = { harmless: "good", recoverable: "warn", unproven: "plain", fatal: "bad" };
const rank = ({ outcome }: HazardPoint) => Object.keys(tones).indexOf(outcome);

function worst(points: HazardPoint[]): HazardPoint | undefined {
  return points.toSorted((a, b) => rank(b) - rank(a) || (b.extra_cost ?? 0) - (a.extra_cost ?? 0))[0];
}

function Outcome({ outcome, extra_cost }: { outcome: HazardOutcome; extra_cost?: number | null }) {
  return (
    <Badge tone={tones[outcome]}>
      {outcome}
      {extra_cost != null && ` ${signed(extra_cost)}`}
    </Badge>
  );
}

export function Hazards() {
  const view = useSession((session) => session.plan?.view);
  const answer = useAnswer(view ? commands.hazards : null, []);
  if (!view) return <NoPlan />;
  return (
    <Awaited answer={answer} doing="Trying each hazard…">
      {(found) => <Table found={found} view={view} />}
    </Awaited>
  );
}

function Table({ found: { hazards, closures, unproven }, view }: { found: Found; view: PlanView }) {
  const [chosen, setChosen] = useState<{ name: string; at: number } | null>(null);
  const [possible, idle] = [
    hazards.filter(({ points }) => points.length > 0),
    hazards.filter(({ points }) => points.length === 0),
  ];
  const pointOf = ({ points }: HazardView, at: number) => worst(points.filter((point) => point.at === at));
  const picked = possible.find(({ name }) => name === chosen?.name);
  const point = (picked && chosen && pointOf(picked, chosen.at)) ?? worst(possible.flatMap(({ points }) => points));
  const rows = [...view.steps, ...(view.landed.length > 0 ? [{ label: "the last wait", by: null, slack: null }] : [])];
  const timed = rows.some(({ by }) => by !== null);
  if (hazards.length === 0 && closures.length === 0 && unproven.length === 0 && !timed)
    return (
      <Empty icon={ShieldCheck} title="Nothing threatens this plan">
        <p>The library declares no hazards, no step has a deadline, and none closes off another goal.</p>
      </Empty>
    );
  return (
    <>
      <Unproven lines={unproven} />
      <div className="scroll" tabIndex={0} role="group" aria-label="Hazards at each step">
        <table className="hazards">
          <thead>
            <tr>
              <th scope="col">{possible.length > 0 ? "If it happens just before" : "Step"}</th>
              {possible.map(({ name, about }) => (
                <th key={name} scope="col" title={about}>
                  {name.replaceAll("_", "_\u200b")}
                </th>
              ))}
              {timed && <th scope="col">Slack</th>}
              {closures.length > 0 && <th scope="col">Closes off</th>}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, MOST_ROWS).map(({ label, by, slack }, at) => (
              <tr key={at}>
                <th scope="row" className="mono" title={label}>
                  <span className="muted">{at + 1}</span> {label}
                </th>
                {possible.map((hazard) => {
                  const own = pointOf(hazard, at);
                  return (
                    <td key={hazard.name}>
                      {own ? (
                        <button
                          type="button"
                          data-hazard={hazard.name}
                          data-outcome={own.outcome}
                          aria-pressed={own === point}
                          onClick={() => setChosen({ name: hazard.name, at })}
                        >
                          <Outcome {...own} />
                        </button>
                      ) : (
                        <span className="muted" title="It can’t happen here">
                          –
                        </span>
                      )}
                    </td>
                  );
                })}
                {timed && (
                  <td data-slack={slack} title={by ? `Due by ${by}` : undefined}>
                    {slack !== null && plural(slack, "day")}
                  </td>
                )}
                {closures.length > 0 && (
                  <td className="mono">
                    {closures
                      .filter((closure) => closure.at === at)
                      .map(({ goal }) => goal)
                      .join(", ")}
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
        <p className="pad muted">
          {rows.length > MOST_ROWS && `And ${plural(rows.length - MOST_ROWS, "more step")}. `}
          {hazards.length === 0 && "The library declares no hazards."}
          {idle.length > 0 && (
            <>
              Can’t happen during this plan: <code>{idle.map(({ name }) => name).join(", ")}</code>.
            </>
          )}
        </p>
      </div>
      {point && <Point point={point} hazard={possible.find(({ points }) => points.includes(point))} />}
    </>
  );
}

function Point({ point, hazard }: { point: HazardPoint; hazard?: HazardView }) {
  const { label, before, breaks, outcome, recovery } = point;
  return (
    <div className="section hazard-point" tabIndex={0} role="group" aria-label="The chosen hazard">
      <p>
        <Outcome {...point} /> <code>{label}</code>{" "}
        {before === null ? (
          "during the last wait"
        ) : (
          <>
            just before <code>{before}</code>
          </>
        )}
      </p>
      {hazard && (hazard.about || hazard.source) && (
        <p className="muted">
          {hazard.about} <cite>{hazard.source}</cite>
        </p>
      )}
      {breaks && (
        <p>
          Then <Prose>{breaks}</Prose>.{outcome === "fatal" && " No plan reaches the goal from there."}
        </p>
      )}
      {outcome === "harmless" && <p>The rest of the plan still works, at no greater cost.</p>}
      {recovery.length > 0 && (
        <>
          <h3 className="caption">The best way on</h3>
          <Clauses items={recovery.map((step) => step.label)} />
        </>
      )}
    </div>
  );
}

/** The inspector's section: the hazards that would break the selected step, or with none, all that can happen. */
export function HazardSummary() {
  const index = useSelectedStep();
  const hazards = useSession((session) => session.plan?.hazards?.hazards) ?? [];
  const points = hazards.flatMap(
    ({ points }) => worst(points.filter(({ broken }) => index === null || broken === index)) ?? [],
  );
  if (points.length === 0) return null;
  return (
    <Section
      title="Hazards"
      actions={
        <button type="button" className="link" onClick={() => showPlanTab("hazards")}>
          Show
        </button>
      }
    >
      {points.map((point) => (
        <div key={point.label} className="row">
          <span className="grow mono clip" title={point.label}>
            {point.label}
          </span>
          <Outcome {...point} />
        </div>
      ))}
    </Section>
  );
}
