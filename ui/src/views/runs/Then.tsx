// The plan, the library and the world as they were just after one event.

import { Check, Play, X } from "lucide-react";
import { memo, useCallback, useMemo } from "react";
import {
  commands,
  type Drawing,
  type DrawnNode,
  type FactKey,
  type PlanThen as Plan,
  type Scene,
  type SceneStepState,
} from "../../bindings";
import { Empty, Filter, Graph, List, Notice, useLatest, useLoad, usePages } from "../../components";
import { factText, spelt, valueText } from "./words";

type Stretches = Plan["stretches"];

const countOf = (stretches: Stretches) => stretches.at(-1)?.end ?? 0;
const stateAt = (stretches: Stretches, place: number) => stretches.find(({ end }) => place < end)?.state;

/** The place of the first step whose state passes the test, or -1. */
function firstPlace(stretches: Stretches, test: (state: SceneStepState) => boolean): number {
  const found = stretches.findIndex(({ state }) => test(state));
  return found < 0 ? -1 : (stretches[found - 1]?.end ?? 0);
}

interface PlanProps {
  run: number;
  plan: Plan | null;
  drawn?: Drawing | null;
}

export const PlanThen = memo(function PlanThen({ run, plan, drawn }: PlanProps) {
  const stretches = plan?.stretches;
  const failed = firstPlace(stretches ?? [], (state) => state === "failed");
  const drawing = useMemo(() => {
    const node = drawn?.nodes[failed];
    return drawn && node ? { ...drawn, nodes: drawn.nodes.with(failed, { ...node, tone: "bad", mark: "×" }) } : drawn;
  }, [drawn, failed]);
  const stateOf = useCallback(
    (node: DrawnNode) => {
      if (node.step === null) return stretches?.every(({ state }) => state === "done") ? "done" : undefined;
      const state = stateAt(stretches ?? [], Number(node.mark) - 1);
      return state === "done" ? "done" : state === "running" ? "active" : undefined;
    },
    [stretches],
  );
  if (!plan) return <Empty title="No plan had been made" />;
  const next = firstPlace(plan.stretches, (state) => state !== "done");
  const front = next < 0 ? countOf(plan.stretches) - 1 : next;
  if (drawing)
    return <Graph name="replayed plan" drawing={drawing} stateOf={stateOf} follow={() => drawing.nodes[front]?.id} />;
  if (plan.stretches.length === 0) return <Empty title="No step had been taken" />;
  return <StepsThen run={run} plan={plan} front={front} />;
});

const marks = { ahead: ["plain"], running: ["accent", Play], done: ["good", Check], failed: ["bad", X] } as const;

/** For a run without a plan to draw. */
function StepsThen({ run, plan: { event, stretches }, front }: { run: number; plan: Plan; front: number }) {
  const { from, to, onRange } = usePages(32);
  const { value: page } = useLatest(
    async () => ({ event, from, labels: await commands.stepLabels(run, event, from, to) }),
    [event, from, to, Math.min(to, countOf(stretches))],
  );
  function row(index: number) {
    const state = stateAt(stretches, index) ?? "ahead";
    const [tone, Icon] = marks[state];
    return (
      <>
        <span className="step-number toned" data-tone={tone}>
          {Icon ? <Icon aria-hidden /> : index + 1}
        </span>
        <span className="grow mono clip">{page?.event === event && page.labels[index - page.from]}</span>
        <span className="muted">{state}</span>
      </>
    );
  }
  return <List label="Steps" count={countOf(stretches)} row={row} selected={front} onRange={onRange} />;
}

export function LibraryThen({ hash }: { hash: string }) {
  const { value: files, error } = useLoad(() => commands.libraryText(hash), [hash]);
  if (error)
    return (
      <Notice banner tone="bad">
        {error}
      </Notice>
    );
  return (
    <div className="scroll" tabIndex={0} role="group" aria-label="The library's text">
      {files?.map(({ name, text }, index) => (
        <div key={index} className="section">
          <h3 className="muted mono">{name}</h3>
          <pre>{spelt(text)}</pre>
        </div>
      ))}
    </div>
  );
}

interface WorldProps {
  scene?: Scene;
  filter: string;
  setFilter: (filter: string) => void;
  /** The fact whose history is on show. */
  fact: FactKey | null;
  setFact: (fact: FactKey | null) => void;
  onRange: (first: number, last: number) => void;
}

export const WorldThen = memo(function WorldThen({ scene, filter, setFilter, fact, setFact, onRange }: WorldProps) {
  const facts = scene?.facts ?? [];
  function row(index: number) {
    const found = facts[index];
    if (!found) return null;
    const [label, value] = [factText(found.fact), valueText(found.value)];
    return (
      <>
        <span className="grow mono clip" title={`Show the history of ${label}`}>
          {label}
        </span>
        <span className="then-value mono clip" data-then={label} data-changed={found.before !== null} title={value}>
          {found.before && <span className="muted">{valueText(found.before)} → </span>}
          {value}
        </span>
      </>
    );
  }
  const selected = fact && facts.findIndex((other) => factText(other.fact) === factText(fact));
  return (
    <section className="fill" aria-label="The world of that moment">
      <div className="bar">
        <h2 className="caption">World</h2>
        <Filter label="Filter the facts of that moment" value={filter} onChange={setFilter} />
      </div>
      {scene && facts.length === 0 ? (
        <Empty title={filter ? "No fact matches" : "The library has no facts"} />
      ) : (
        <List
          label="Facts of that moment"
          count={facts.length}
          row={row}
          selected={selected}
          onSelect={(index) => setFact(facts[index]?.fact ?? null)}
          onRange={onRange}
        />
      )}
    </section>
  );
});
