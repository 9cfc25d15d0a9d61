// Beneath the facts: the library's goals, which world and date are planned in, and what differs from the file.

import { Trash2 } from "lucide-react";
import { commands, type GoalInfo, type WorldInfo } from "../../bindings";
import { amount, attempt, Badge, Button, IconButton, plural } from "../../components";
import { configure, setGoal, useSession } from "../../session";
import { ValueField } from "./Control";

interface Props {
  world: WorldInfo;
  worlds: string[];
  onlyEdited: boolean;
  setOnlyEdited: (only: boolean) => void;
}

export function Footer({ world, worlds, onlyEdited, setOnlyEdited }: Props) {
  const pddl = useSession((session) => session.library?.pddl);
  const { settings, differing, strays } = world;
  return (
    <>
      {differing > 0 && (
        <div className="world-part differing row">
          <Button
            kind="quiet"
            aria-pressed={onlyEdited}
            title="Show only these"
            onClick={() => setOnlyEdited(!onlyEdited)}
          >
            {plural(differing, "fact differs", "facts differ")} from the file
          </Button>
          <Button kind="quiet" onClick={() => void attempt(commands.resetFacts(null))}>
            Reset
          </Button>
        </div>
      )}
      {strays.length > 0 && (
        <div className="world-part" tabIndex={0} role="group" aria-label="Stored values that no longer fit">
          <h3 className="caption">Stored, but no longer fitting</h3>
          {strays.slice(0, 100).map(({ fact, value, reason }) => {
            const label = fact.args.length > 0 ? `${fact.name}(${fact.args.join(", ")})` : fact.name;
            return (
              <div key={label} className="stray row" data-stray={label}>
                <p className="grow">
                  <code>
                    {label} = {value.kind === "unknown" ? "unknown" : String(value.value)}
                  </code>{" "}
                  <span className="muted">{reason}</span>
                </p>
                <IconButton
                  icon={Trash2}
                  label={`Drop the stored ${label}`}
                  onClick={() => void attempt(commands.resetFacts(fact))}
                />
              </div>
            );
          })}
        </div>
      )}
      {world.goals.length > 1 && <Goals goals={world.goals} automatic={world.request.goal.kind === "auto"} />}
      {!pddl && (
        <div className="world-part context">
          {worlds.length > 0 && (
            <label className="fact row">
              <span className="name muted">World</span>
              <select
                className="value mono"
                value={settings.world ?? ""}
                onChange={(event) => void configure({ world: event.target.value || null })}
              >
                <option value="">blackboard</option>
                {worlds.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </label>
          )}
          <div className="fact row">
            <span className="name muted">Today</span>
            {settings.today !== null && (
              <button type="button" className="link" onClick={() => void configure({ today: null })}>
                use the real date
              </button>
            )}
            <ValueField
              label="Today"
              kind="date"
              saved={world.today}
              placeholder=""
              save={(text) => commands.configure({ ...settings, today: text.trim() || null })}
            />
          </div>
        </div>
      )}
    </>
  );
}

function Goals({ goals, automatic }: { goals: GoalInfo[]; automatic: boolean }) {
  const active = useSession((session) => session.outcome?.answer?.goal);
  const compete = useSession((session) => session.library?.goals_compete);
  return (
    <div className="world-part goals">
      <div className="row">
        <h3 className="caption grow">Goals</h3>
        {compete &&
          (automatic ? (
            <span className="muted">by priority</span>
          ) : (
            <button type="button" className="link" onClick={() => void setGoal({ kind: "auto" })}>
              choose by priority
            </button>
          ))}
      </div>
      {goals.map(({ name, about, met, applies, priority }) => (
        <button
          key={name}
          type="button"
          className="goal row"
          title={about}
          aria-pressed={name === active}
          data-goal={name}
          onClick={() => void setGoal({ kind: "goal", text: name })}
        >
          <span className="grow mono clip">{name}</span>
          {met ? (
            <Badge tone="good">met</Badge>
          ) : name === active ? (
            <Badge tone="accent">active</Badge>
          ) : (
            !applies && <span className="muted">not now</span>
          )}
          {priority !== null && (
            <span className="priority muted" title="Priority">
              {amount(priority)}
            </span>
          )}
        </button>
      ))}
    </div>
  );
}
