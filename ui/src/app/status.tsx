// How things stand: the verdict in the top bar, and what is wrong with the files.

import { Ban, Check, CheckCheck, CircleSlash, Hourglass, type LucideIcon } from "lucide-react";
import { commands, type Diagnostic, type PlanStatus, type Tone } from "../bindings";
import { amount, attempt, Badge, Button, duration, Notice, plural, Spinner, Prose } from "../components";
import { isSearching, useSession } from "../session";
import { showSource, useNavigation } from "./registry";

const verdicts: Record<PlanStatus, [string, Tone, LucideIcon, string]> = {
  optimal: ["optimal", "good", CheckCheck, "Proven to be the cheapest plan"],
  solved: ["solved", "accent", Check, "A valid plan, not proven cheapest"],
  unsolvable: ["no plan", "bad", CircleSlash, "Proven to have no plan"],
  limit: ["limit", "warn", Hourglass, "No plan yet, and no proof that there is none"],
  refused: ["refused", "bad", Ban, "An advisory or a critic refused the goal"],
};

/** A search shorter than one progress report goes on showing the verdict before it, so that nothing flickers. */
export function Verdict() {
  const session = useSession();
  const { world, plan, outcome, progress, library } = session;
  const searching = isSearching(session);
  const answer = outcome?.answer;
  const [words, tone, Icon, meaning] = answer
    ? verdicts[answer.status]
    : (["no goal", "warn", CircleSlash, ""] as const);
  const bound = (cost: number | null | undefined) => cost != null && cost > 0 && `≥ ${amount(cost)}`;
  const long = searching && (!outcome || progress?.stamp === world?.stamp);
  const parts = long
    ? [
        plan && plan.stamp === world?.stamp ? `best ${amount(plan.view.cost)}` : "searching",
        bound(progress?.lower_bound),
        progress && duration(progress.ms),
      ]
    : [
        answer?.cost != null && `cost ${amount(answer.cost)}`,
        answer?.status === "solved" && bound(answer.lower_bound),
        answer && duration(answer.stats.ms),
      ];
  return (
    <div
      className="verdict row"
      data-status={searching ? "planning" : (answer?.status ?? "unread")}
      data-revision={world?.revision}
      data-planned={session.planned}
    >
      {(library?.draft_is_broken || library?.problem) && (
        <Badge tone="warn" title="From the last text that could be read">
          stale
        </Badge>
      )}
      {library?.draft && !library.draft_is_broken && <Badge title="Planned with unsaved text">draft</Badge>}
      {long ? (
        <Spinner label="Searching" />
      ) : (
        <Badge tone={tone} title={meaning} role="status">
          <Icon aria-hidden />
          {words}
        </Badge>
      )}
      <span className="muted">{parts.filter(Boolean).join(" · ")}</span>
      {long && (
        <Button kind="quiet" onClick={() => void attempt(commands.cancel())}>
          Cancel
        </Button>
      )}
    </div>
  );
}

export function placeText({ file, line, column }: Pick<Diagnostic, "file" | "line" | "column">): string {
  return `${file.split(/[\\/]/).at(-1)}:${line}:${column}`;
}

export function LibraryProblem() {
  const problem = useSession((session) => session.library?.problem);
  const editing = useNavigation((navigation) => navigation.view === "library");
  if (!problem) return null;
  const errors = problem.diagnostics.filter(({ severity }) => severity === "error");
  const [first] = errors;
  if (!first)
    return (
      <Notice banner tone="bad">
        {problem.message}
      </Notice>
    );
  return (
    <Notice banner tone="bad" actions={!editing && <Button onClick={() => showSource(first)}>Show</Button>}>
      <code>{placeText(first)}</code> <Prose>{first.message}</Prose>
      {errors.length > 1 && `, and ${plural(errors.length - 1, "more error")}`}. The plan is from the last version that
      could be read.
    </Notice>
  );
}
