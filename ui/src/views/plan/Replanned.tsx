// One line on why the plan changed: which edit broke which link, and how the cost moved. It is always there, so that
// the plan doesn't move when it has something to say.

import { RefreshCw } from "lucide-react";
import type { Replan } from "../../bindings";
import { amount, signed } from "../../components";
import { useSession } from "../../session";

const MOST_DROPPED = 12;

export function Replanned() {
  const plan = useSession((session) => session.plan);
  const revision = useSession((session) => session.world?.revision);
  return (
    <div className="replanned row" role="status" data-tone={plan?.replan ? "accent" : "plain"}>
      <RefreshCw aria-hidden />
      {plan?.replan ? (
        <Change replan={plan.replan} cost={plan.view.cost} />
      ) : (
        <span className="grow muted">Edit any fact to plan again at once.</span>
      )}
      <span className="muted">revision {revision}</span>
    </div>
  );
}

function Change({
  replan: { causes, broke, cost_before, kept, added, dropped },
  cost,
}: {
  replan: Replan;
  cost: number;
}) {
  return (
    <p className="grow clip" data-replan onPointerEnter={({ currentTarget: line }) => (line.title = line.textContent)}>
      <code>{causes.join(", ") || "replanned"}</code>
      {broke && (
        <>
          {" "}
          broke{" "}
          {broke.link && (
            <>
              the link <code>{broke.link}</code> to{" "}
            </>
          )}
          {broke.step ? <code>{broke.step}</code> : "the goal"}
        </>
      )}
      .{" "}
      <strong>
        {cost === cost_before
          ? `The cost stays at ${amount(cost)}.`
          : `Cost ${amount(cost_before)} → ${amount(cost)} (${signed(cost - cost_before)}).`}
      </strong>{" "}
      {kept} kept · {added.length} added · {dropped.length} dropped{dropped.length > 0 && ":"}
      {dropped.slice(0, MOST_DROPPED).map((step, index) => (
        <span key={index}>
          {" "}
          <del className="mono">{step}</del>
        </span>
      ))}
      {dropped.length > MOST_DROPPED && " …"}
    </p>
  );
}
