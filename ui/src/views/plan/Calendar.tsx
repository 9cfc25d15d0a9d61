// The plan on a calendar: how long each step lasts, what it waits for, and how much slack its deadline leaves.

import type { StepView } from "../../bindings";
import { plural } from "../../components";
import { useSession } from "../../session";
import { StepRows } from "./StepList";

const DAY = 86_400_000;
const MOST_TICKS = 6;

const dayOf = (date: string) => Date.parse(date) / DAY;

export function Calendar() {
  const plan = useSession((session) => session.plan);
  if (!plan) return null;
  const { starts, ends, steps } = plan.view;
  const first = dayOf(starts);
  // A far deadline would squeeze the plan into a corner, so the calendar stops short of it.
  const furthest = first + 3 * (dayOf(ends) - first) + 21;
  const dates = steps.flatMap((step) => [step.by, step.due]).filter((date) => date !== null);
  const days = dates.reduce((last, date) => Math.max(last, Math.min(furthest, dayOf(date))), dayOf(ends)) - first + 1;
  const share = (day: number) => (100 * Math.min(days, day - first)) / days;
  const span = (from: string, to: string) => ({
    left: `${share(dayOf(from))}%`,
    width: `${share(dayOf(to)) - share(dayOf(from))}%`,
  });
  const stride = days > 3 * MOST_TICKS ? 7 * Math.ceil(days / MOST_TICKS / 7) : Math.ceil(days / MOST_TICKS);
  const ticks = Array.from({ length: Math.ceil((days * 0.92) / stride) }, (_, index) => first + index * stride);
  const name = new Intl.DateTimeFormat("en-GB", {
    timeZone: "UTC",
    month: "short",
    ...(stride > 60 ? { year: "numeric" } : { day: "numeric" }),
  });

  function rest({ starts, ends, by, due, slack }: StepView) {
    const words = [starts === ends ? starts : `${starts} to ${ends}`, due && `lands ${due}`, by && `deadline ${by}`]
      .filter(Boolean)
      .join(", ");
    return (
      <>
        <span
          className="days"
          role="img"
          aria-label={words}
          title={words}
          style={{ backgroundSize: `${(100 * stride) / days}% 100%` }}
        >
          {by && (
            <i
              className="slack"
              data-tone={slack === 0 ? "bad" : "warn"}
              data-beyond={dayOf(by) > furthest}
              style={span(ends, by)}
            />
          )}
          {due && <i className="waits" style={span(ends, due)} />}
          <i className="lasts" style={span(starts, ends)} />
        </span>
        <span className="step-slack muted">{slack !== null && (slack === 0 ? "none" : plural(slack, "day"))}</span>
      </>
    );
  }
  return (
    <>
      <div className="list-head caption" aria-hidden>
        <span className="step-number">#</span>
        <span className="step-label">Step</span>
        <span className="days">
          {ticks.map((day) => (
            <b key={day} style={{ left: `${share(day)}%` }}>
              {name.format(day * DAY)}
            </b>
          ))}
        </span>
        <span className="step-slack">Slack</span>
      </div>
      <StepRows plan={plan} label="Steps by date" rest={rest} />
      <div className="legend row muted" aria-hidden>
        <span className="days">
          <i className="lasts" />
        </span>{" "}
        step
        <span className="days">
          <i className="waits" />
        </span>{" "}
        waiting for its effects
        <span className="days">
          <i className="slack" data-tone="warn" />
        </span>{" "}
        slack, up to the deadline
      </div>
    </>
  );
}
