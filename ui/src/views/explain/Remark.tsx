// What an advisory or a critic says: its reason, its source, what it would need to know, and a better goal.

import { Lightbulb } from "lucide-react";
import { type Better, commands, type Remark } from "../../bindings";
import { amount, attempt, Button } from "../../components";
import { changeRequest, setGoal } from "../../session";
import { Questions, revealOrigin } from "../plan/parts";

const verdicts = { avoid: "Ruled out", warn: "Warning", refuse: "Refused" };

export function RemarkText({ remark }: { remark: Remark }) {
  const { verdict, subject, reason, source, asks, instead, overridden, origin, name } = remark;
  return (
    <div className="stack" data-remark={name}>
      <p>
        <strong>{overridden === null ? verdicts[verdict] : "Overridden"}</strong>{" "}
        <button
          type="button"
          className="link mono"
          title={subject && `About ${subject}`}
          onClick={() => revealOrigin(origin)}
        >
          {name}
        </button>{" "}
        <span className="reason">{reason}</span> {source && <cite>{source}</cite>}
      </p>
      {overridden !== null && (
        <p>
          Your reason: “{overridden}”{" "}
          <button type="button" className="link" onClick={() => void changeRequest({ override_reason: null })}>
            Withdraw
          </button>
        </p>
      )}
      <Questions asks={asks} />
      {instead && <BetterGoal better={instead} urged={verdict === "refuse" && overridden === null} />}
    </div>
  );
}

/** What the typed words stated would be lost with them, so it is kept as facts. */
async function adopt({ goal, assuming }: Better) {
  if (assuming.length > 0) await commands.applyEffects(assuming);
  await setGoal({ kind: "goal", text: goal });
}

function BetterGoal({ better, urged }: { better: Better; urged: boolean }) {
  const { goal, about, cost, asks, assuming } = better;
  return (
    <>
      <div className="row wrap">
        <Button kind={urged ? "primary" : "plain"} icon={Lightbulb} onClick={() => void attempt(adopt(better))}>
          <span className="clip">
            Plan {goal} instead{cost !== null && ` · cost ${amount(cost)}`}
          </span>
        </Button>
        <span className="muted">
          {about}
          {assuming.length > 0 && (
            <>
              {" "}
              It keeps <code>{assuming.join(", ")}</code> as fact.
            </>
          )}
        </span>
      </div>
      {urged && asks.length > 0 && <p>That goal depends on what isn’t known yet:</p>}
      {urged && <Questions asks={asks} />}
    </>
  );
}
