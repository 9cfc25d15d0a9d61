// Plans as the columns of one table: what each costs, and the place that it gives each step.

import { useState } from "react";
import { showPlanTab } from "../../app/registry";
import type { Outline, StepRow } from "../../bindings";
import { amount, Button, plural, signed } from "../../components";
import { useSession } from "../../session";
import { steer } from "./parts";

/** Past this many rows, the steps that all plans share start hidden. */
const MANY_ROWS = 12;
const MOST_ROWS = 500;

export type Costs = Pick<Outline, "cost" | "costs" | "forgone">;

/** The parts of the plans' costs, each with its amount in every plan. */
export function dimensionsOf(plans: Costs[]): [string, number[]][] {
  const names = Object.keys(plans[0]?.costs ?? {});
  const all: [string, number[]][] = names.map((name) => [name, plans.map((plan) => plan.costs[name] ?? 0)]);
  if (plans.some(({ forgone }) => forgone > 0)) all.push(["unmet preferences", plans.map(({ forgone }) => forgone)]);
  return all.length === 1 && names[0] === "cost" ? [] : all;
}

interface Props {
  titles: string[];
  plans: Costs[];
  rows: StepRow[];
  selected?: number;
  /** Whether each plan but the current one gets a button that steers the planner to it. */
  usable?: boolean;
}

export function SideBySide({ titles, plans, rows, selected, usable }: Props) {
  const [chosen, setChosen] = useState<boolean | null>(null);
  const differing = rows.filter(({ places }) => places.includes(null));
  const all = chosen ?? (rows.length <= MANY_ROWS || differing.length === 0);
  const shown = all ? rows : differing;
  const first = plans[0]?.cost ?? 0;
  const cell = (column: number) => ({ "data-selected": column === selected || undefined });
  return (
    <div className="scroll" tabIndex={0} role="group" aria-label="Plans side by side">
      <table className="side-by-side">
        <thead>
          <tr>
            <td />
            {titles.map((title, column) => (
              <th key={column} scope="col" {...cell(column)}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr className="total">
            <th scope="row">Cost</th>
            {plans.map(({ cost }, column) => (
              <td key={column} data-cost={cost} {...cell(column)}>
                {amount(cost)}
                <small className="muted">{column > 0 ? signed(cost - first) : "\u00a0"}</small>
              </td>
            ))}
          </tr>
          {dimensionsOf(plans).map(([name, amounts]) => (
            <tr key={name} className="muted">
              <th scope="row">{name}</th>
              {amounts.map((spent, column) => (
                <td key={column} {...cell(column)}>
                  {amount(spent)}
                </td>
              ))}
            </tr>
          ))}
          {usable && (
            <tr>
              <td />
              {titles.map((title, column) => (
                <td key={column} {...cell(column)}>
                  <Use title={title} rows={rows} column={column} />
                </td>
              ))}
            </tr>
          )}
        </tbody>
        <tbody>
          {shown.slice(0, MOST_ROWS).map(({ label, places }, index) => (
            <tr key={index} data-row={label} data-differs={places.includes(null)}>
              <th scope="row" className="mono" title={label}>
                {label}
              </th>
              {places.map((place, column) => (
                <td key={column} {...cell(column)}>
                  {place === null ? <span className="muted">–</span> : <span className="place">{place + 1}</span>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p className="pad muted">
        {shown.length > MOST_ROWS && `And ${plural(shown.length - MOST_ROWS, "more step")}. `}A number is the step’s
        place in that plan.{" "}
        {differing.length > 0 && differing.length < rows.length && (
          <button type="button" className="link" onClick={() => setChosen(!all)}>
            {all ? "Hide" : "Show"} the {plural(rows.length - differing.length, "step")} in every plan
          </button>
        )}
      </p>
    </div>
  );
}

/** Bans the current plan's steps that this one lacks, and forces those that only it has. */
function Use({ title, rows, column }: { title: string; rows: StepRow[]; column: number }) {
  const steps = useSession((session) => session.plan?.view.steps);
  const current = new Set(steps?.map(({ label }) => label));
  const own = new Set(rows.filter(({ places }) => places[column] !== null).map(({ label }) => label));
  const [ban, force] = [[...current].filter((step) => !own.has(step)), [...own].filter((step) => !current.has(step))];
  if (ban.length + force.length === 0)
    return (
      <span className="muted">
        {rows.filter(({ places }) => places[column] !== null).length === steps?.length && "current"}
      </span>
    );
  function use() {
    steer(ban, force);
    showPlanTab("graph");
  }
  return (
    <Button aria-label={`Use ${title}`} title="Ban and force the steps that differ" onClick={use}>
      Use
    </Button>
  );
}
