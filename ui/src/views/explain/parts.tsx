// Pieces that several explanations share.

import { Hourglass } from "lucide-react";
import { type DependencyList, type ReactNode, useState } from "react";
import { runCommand } from "../../app/commands";
import type { Blocker, Drawing } from "../../bindings";
import { Button, Empty, Graph, type Loaded, Notice, Spinner, useLoad } from "../../components";
import { changeRequest, useSession } from "../../session";
import { revealOrigin } from "../plan/parts";

/** Asks about the last answer, and again after each new one. */
export function useAnswer<T>(ask: (() => Promise<T>) | null, inputs: DependencyList): Loaded<T> {
  const stamp = useSession((session) => (session.outcome?.answer ? session.outcome.stamp : null));
  return useLoad(stamp === null ? null : ask, [stamp, ...inputs]);
}

/** An answer once it is there. One to earlier inputs stays on show, dimmed, so that a quick edit doesn't flicker. */
export function Awaited<T>({
  answer,
  doing,
  children,
}: {
  answer: Loaded<T>;
  doing: string;
  children: (value: T) => ReactNode;
}) {
  const cancel = <Button onClick={() => runCommand("plan.cancel")}>Cancel</Button>;
  if (answer.error)
    return (
      <Notice banner tone="bad">
        {answer.error}
      </Notice>
    );
  if (answer.value === undefined)
    return (
      <Empty title={doing}>
        <Spinner />
        {cancel}
      </Empty>
    );
  return (
    <div className="fill awaited" aria-busy={answer.loading}>
      {children(answer.value)}
      {answer.loading && (
        <div className="row working">
          <Spinner /> {doing} {cancel}
        </div>
      )}
    </div>
  );
}

/** What a limit left open. */
export function Unproven({ lines }: { lines: string[] }) {
  return (
    lines.length > 0 && (
      <Notice banner tone="warn" icon={Hourglass}>
        <span data-unproven>{lines.join("\n")}</span>
      </Notice>
    )
  );
}

/** The chain from a goal down to its root causes, under a line that gives the selected one in full. */
export function Blockers({
  blockers,
  drawing,
  children,
}: {
  blockers: Blocker[];
  drawing: Drawing;
  children: ReactNode;
}) {
  const [selected, setSelected] = useState<string | null>(null);
  const roots = blockers.filter(({ causes, kind }) => causes.length === 0 && kind !== "goal");
  const shown = (selected !== null && blockers[Number(selected)]) || roots.at(-1);
  return (
    <>
      <Notice banner tone="bad">
        <p data-no-plan>
          <strong>{children}</strong>{" "}
          {shown && (
            <>
              <code>{shown.label}</code>: {shown.detail.replace(/\.?$/, ".")}
            </>
          )}
          {selected === null && roots.length > 1 && ` There are ${roots.length} root causes in all.`}
        </p>
      </Notice>
      <Graph
        name="blocker"
        drawing={drawing}
        selected={selected}
        onSelect={(node) => setSelected(node?.id ?? null)}
        onOpen={(node) => revealOrigin(blockers[Number(node.id)]?.origin)}
      />
    </>
  );
}

/** Bans some steps and forces others, lifting whatever said the opposite of them. */
export function steer(ban: string[], force: string[]) {
  const request = useSession.getState().world?.request;
  const joined = (old: string[], more: string[], opposite: string[]) =>
    [...new Set([...old, ...more])].filter((step) => !opposite.includes(step));
  if (request) void changeRequest({ ban: joined(request.ban, ban, force), force: joined(request.force, force, ban) });
}
