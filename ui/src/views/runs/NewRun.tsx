// The dialog that starts a run for the goal and the world on show.

import { Plus, X } from "lucide-react";
import { useState } from "react";
import type { Strategy, TriggerView } from "../../bindings";
import { attempt, Button, Dialog, Field, IconButton, Notice, showDialog } from "../../components";
import { useSession } from "../../session";
import { Choice } from "./parts";
import { cancelRun, isUnfinished, startRun, useRuns } from "./runs";
import { ensureTrust } from "./Trust";

const strategies: Record<Strategy, string> = {
  adaptive: "Follows the cheapest plan, and routes around steps that fail.",
  goap: "Follows the cheapest plan, and stops at a step that fails.",
  sequential: "Fires the first action that can fire, without a plan.",
  choreography: "Fires every action that can fire, all at once.",
};

/** With no effect, the action fails. */
interface Twist {
  action: string;
  effect: string | null;
}

export const showNewRun = (live = false) => showDialog((close) => <NewRun asLive={live} close={close} />);

function NewRun({ asLive, close }: { asLive: boolean; close: () => void }) {
  const { library, world, outcome } = useSession();
  const open = useRuns(({ entries }) => entries.find((entry) => entry.live && isUnfinished(entry)));
  const supposed = !!world && (world.settings.world !== null || world.settings.today !== null);
  const [live, setLive] = useState(asLive && !supposed);
  const [strategy, setStrategy] = useState<Strategy>("adaptive");
  const [triggers, setTriggers] = useState<TriggerView | "">("");
  const [signOff, setSignOff] = useState(false);
  const [unattended, setUnattended] = useState(false);
  const [twists, setTwists] = useState<Twist[]>([]);
  if (!library || !world) return null;
  const plans = strategy === "adaptive" || strategy === "goap";
  const { goal, ban, force } = world.request;

  async function start() {
    if (live && !(await ensureTrust())) throw new Error("A live run needs the library's commands to be trusted.");
    const script = live ? [] : twists;
    await startRun({
      live,
      strategy,
      triggers: triggers || null,
      sign_off: signOff && plans,
      unattended: unattended && !live,
      surprises: script.filter(({ effect }) => effect !== null).map(({ action, effect }) => `${action}: ${effect}`),
      failures: script.filter(({ effect }) => effect === null).map(({ action }) => action),
    });
  }
  const aim =
    goal.kind !== "auto" && goal.text.trim()
      ? goal.text
      : library.goals_compete
        ? "the library's goals"
        : outcome?.answer?.goal;
  return (
    <Dialog
      title={aim ? `New run for ${aim}` : "New run"}
      submit={live ? "Run live" : "Simulate"}
      onSubmit={start}
      onClose={close}
    >
      <div className="stack" role="radiogroup" aria-label="Kind of run">
        <Choice
          type="radio"
          name="kind"
          checked={!live}
          onChange={() => setLive(false)}
          hint="Works on a copy of the world, and runs no command."
        >
          Simulated
        </Choice>
        <Choice
          type="radio"
          name="kind"
          checked={live}
          disabled={supposed}
          onChange={() => setLive(true)}
          hint={supposed ? "Not from a supposed world or date." : "Runs commands, and changes the blackboard."}
        >
          Live
        </Choice>
      </div>
      <div className="run-fields">
        <Field label="Strategy" hint={strategies[strategy]}>
          <select name="strategy" value={strategy} onChange={(event) => setStrategy(event.target.value as Strategy)}>
            {Object.keys(strategies).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Field>
        <Field label="Triggers">
          <select
            name="triggers"
            value={triggers}
            onChange={(event) => setTriggers(event.target.value as TriggerView | "")}
          >
            <option value="">as the library says</option>
            <option value="ahead">checked ahead</option>
            <option value="now">eligible now only</option>
          </select>
        </Field>
      </div>
      <Choice checked={signOff && plans} disabled={!plans} onChange={setSignOff}>
        Ask me to sign off each plan
      </Choice>
      {!live && (
        <>
          <Choice checked={unattended} onChange={setUnattended}>
            Take approvals as given, and manual steps as done
          </Choice>
          <Twists actions={library.actions} twists={twists} onChange={setTwists} />
        </>
      )}
      {ban.length > 0 && <Notice>It never takes the banned {ban.join(", ")}.</Notice>}
      {force.length > 0 && (
        <Notice tone="warn">A run chooses its own steps, and may leave out the forced {force.join(", ")}.</Notice>
      )}
      {library.draft && <Notice tone="warn">It uses the saved library, without your unsaved text.</Notice>}
      {live && open && (
        <Notice
          tone="warn"
          actions={open.driven && <Button onClick={() => void attempt(cancelRun(open.record.id))}>Cancel it</Button>}
        >
          Live run {open.record.id} is{" "}
          {open.driven ? "under way, and there can be only one." : "unfinished. This one takes its place."}
        </Notice>
      )}
    </Dialog>
  );
}

function Twists({
  actions,
  twists,
  onChange,
}: {
  actions: string[];
  twists: Twist[];
  onChange: (all: Twist[]) => void;
}) {
  const add = (effect: string | null) => () => onChange([...twists, { action: actions[0] ?? "", effect }]);
  return (
    <div className="stack" role="group" aria-label="Surprises and failures">
      {twists.map((twist, index) => {
        const name = `${twist.effect === null ? "Failure" : "Surprise"} ${index + 1}`;
        return (
          <div key={index} className="row">
            <select
              className="twist mono"
              aria-label={`${name}: action`}
              autoFocus
              value={twist.action}
              onChange={(event) => onChange(twists.with(index, { ...twist, action: event.target.value }))}
            >
              {actions.map((action) => (
                <option key={action}>{action}</option>
              ))}
            </select>
            {twist.effect === null ? (
              <span className="grow">fails each time</span>
            ) : (
              <>
                finds
                <input
                  className="grow mono"
                  aria-label={`${name}: effect`}
                  placeholder="fuel = 3"
                  spellCheck={false}
                  value={twist.effect}
                  onChange={(event) => onChange(twists.with(index, { ...twist, effect: event.target.value }))}
                />
              </>
            )}
            <IconButton
              icon={X}
              label={`Remove ${name.toLowerCase()}`}
              onClick={() => onChange(twists.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <div className="row">
        <Button icon={Plus} disabled={actions.length === 0} onClick={add("")}>
          Add a surprise
        </Button>
        <Button icon={Plus} disabled={actions.length === 0} onClick={add(null)}>
          Add a failure
        </Button>
      </div>
    </div>
  );
}
