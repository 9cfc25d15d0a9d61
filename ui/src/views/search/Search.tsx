// The Search view: a sample of the tree that the planner explored, the state at any node, and its estimates over time.

import { Network, RotateCw } from "lucide-react";
import { useEffect, useState } from "react";
import { runCommand } from "../../app/commands";
import { commands, type SearchPoint, type SearchTree } from "../../bindings";
import {
  amount,
  attempt,
  Button,
  duration,
  Empty,
  Graph,
  Notice,
  Pane,
  plural,
  Section,
  Spinner,
  Split,
  useLoad,
} from "../../components";
import { configure, isSearching, useSession } from "../../session";
import { Changes, Clauses, Pairs } from "../plan/parts";
import { Chart } from "./Chart";
import "./search.css";

const REFRESH_MS = 300;

export function Search() {
  const tree = useTree();
  const searching = useSession(isSearching);
  const [choice, setChoice] = useState<{ stamp: number; index: number } | null>(null);
  const selected = choice && choice.stamp === tree?.stamp ? choice.index : null;
  const select = (index: number | null) => setChoice(tree && index !== null ? { stamp: tree.stamp, index } : null);
  const point = tree?.points[selected ?? -1];
  const again = (
    <Button icon={RotateCw} onClick={() => runCommand("plan.again")}>
      Search again
    </Button>
  );
  return (
    <Split name="the node" side="right" size={300}>
      {tree && tree.points.length > 0 ? (
        <Split name="the chart" side="bottom" size={190}>
          <Pane title="Search tree" actions={searching ? <Spinner label="Searching" /> : again}>
            <Graph
              name="search"
              drawing={tree.drawing}
              selected={selected === null ? null : String(selected)}
              onSelect={(node) => select(node && Number(node.id))}
            />
          </Pane>
          <Chart points={tree.points} selected={selected} onSelect={select} />
        </Split>
      ) : searching || !tree ? (
        <Empty title="Searching…">
          <Spinner />
        </Empty>
      ) : (
        <Empty icon={Network} title="The planner didn’t need to search">
          <p>
            The answer came without expanding a state: from the plan before, from what can be reached, or from an
            advisory.
          </p>
          {again}
        </Empty>
      )}
      <Pane title={point ? "Node" : "Totals"}>
        <div className="scroll" tabIndex={0} role="group" aria-label="Details">
          {tree && point && selected !== null ? (
            <Node point={point} index={selected} stamp={tree.stamp} />
          ) : (
            <Totals points={tree?.points ?? []} />
          )}
        </div>
      </Pane>
    </Split>
  );
}

/** Searches are recorded only while this view is on show. A long one is fetched again as it grows. */
function useTree(): SearchTree | null {
  const [tree, setTree] = useState<SearchTree | null>(null);
  const recording = useSession((session) => session.world?.settings.record);
  const stamp = useSession((session) => session.world?.stamp);
  const searching = useSession(isSearching);
  useEffect(() => {
    void configure({ record: true });
    return () => void configure({ record: false });
  }, []);
  useEffect(() => {
    if (!recording) return;
    let [live, timer] = [true, 0];
    async function fetch() {
      const next = await attempt(commands.searchTree());
      if (live && next && (!searching || next.points.length > 0)) setTree(next);
      if (live && searching) timer = setTimeout(() => void fetch(), REFRESH_MS);
    }
    void fetch();
    return () => {
      live = false;
      clearTimeout(timer);
    };
  }, [recording, stamp, searching]);
  return tree;
}

function Totals({ points }: { points: SearchPoint[] }) {
  const answer = useSession((session) => (isSearching(session) ? null : session.outcome?.answer));
  const progress = useSession((session) =>
    session.progress?.stamp === session.world?.stamp ? session.progress : null,
  );
  const [stats, bound] = [answer?.stats ?? progress, (answer ?? progress)?.lower_bound];
  const count = (number: number | undefined) => number !== undefined && amount(number);
  return (
    <>
      <Section title="The search">
        <Pairs
          pairs={[
            ["Expanded", count(stats?.expanded)],
            ["Generated", count(answer?.stats.generated)],
            ["Time", stats && duration(stats.ms)],
            ["Best cost", answer?.cost != null && amount(answer.cost)],
            ["Lower bound", bound != null && amount(bound)],
          ]}
        />
      </Section>
      <Section title="Drawn here">
        <p>
          {plural(points.length, "node")}, with {plural(points.filter((point) => point.dead_end).length, "dead end")}.
          {(stats?.expanded ?? 0) > points.length && " They are a sample of the search."}
        </p>
        <Clauses sign="met" items={["begins the plan"]} />
        <Clauses sign="unmet" items={["a dead end"]} />
      </Section>
      <Section title="Reading a node">
        <p className="muted">
          <code>g</code> is the cost so far, <code>h</code> the estimate of what remains, and <code>f</code> their sum.
          While the planner is after any plan, <code>h</code> counts steps. Select a node to see its state.
        </p>
      </Section>
    </>
  );
}

function Node({ point, index, stamp }: { point: SearchPoint; index: number; stamp: number }) {
  const { value: state, error } = useLoad(() => commands.searchState(index), [index, stamp]);
  const { label, g, h, proving, dead_end, expanded, ms } = point;
  return (
    <>
      <div className="section">
        <h3 className="subject">{label}</h3>
        {dead_end && <Notice tone="bad">A dead end: no plan goes on from here.</Notice>}
        <Pairs
          pairs={[
            ["g, the cost so far", amount(g)],
            [proving ? "h, the least that remains" : "h, in steps", h !== null && amount(h)],
            ["f", proving && h !== null && amount(g + h)],
            ["Reached after", `${plural(expanded, "expansion")}, ${duration(ms)}`],
          ]}
        />
      </div>
      {error && (
        <Notice banner tone="warn">
          {error}
        </Notice>
      )}
      {state && (
        <Section title="State, against the start">
          <Changes changes={state.changes} />
        </Section>
      )}
      {!!state?.path.length && (
        <Section title="Steps to here">
          <Clauses items={state.path} />
        </Section>
      )}
    </>
  );
}
