// The library as a graph of actions and facts, whole or around the selected item, with a search.

import { Network } from "lucide-react";
import { useCallback, useState } from "react";
import { commands, type DrawnNode } from "../../bindings";
import { attempt, Button, Empty, Filter, Graph, Notice, plural, Spinner, useLoad } from "../../components";
import { focusText, select } from "./editing";
import { nodeOf, useEditing } from "./state";

/** A library with more items than this opens on a neighbourhood. */
const SMALL = 80;
const DRAWN = ["facts", "rules", "actions", "goals"];
const nameOf = (id: string) => id.slice(id.indexOf("/") + 1);

export function Dependencies() {
  const { outline, revision, form, pddl } = useEditing();
  const items = outline.filter(({ section }) => DRAWN.includes(section));
  const [depth, setDepth] = useState(items.length > SMALL ? 4 : 0);
  const [search, setSearch] = useState("");
  const selected = form && DRAWN.includes(form.item.section) ? nodeOf(form.item) : null;
  const last = items.find(({ section }) => section === "goals") ?? items.at(-1);
  // A PDDL task's one goal is in the graph, but not in the outline.
  const home = pddl ? "goals/goal" : last && nodeOf(last);
  const centre = depth > 0 ? (selected ?? home) : null;
  const load = () => commands.libraryGraph(centre ? { node: centre, depth } : null);
  const { value, error, loading } = useLoad(load, [revision, centre, depth]);
  // While the text has errors, the last graph stays.
  const [graph, setGraph] = useState(value);
  if (value && value !== graph) setGraph(value);

  const phrase = search.trim().toLowerCase();
  const matches = useCallback((id: string) => nameOf(id).toLowerCase().includes(phrase), [phrase]);
  const stateOf = useCallback(
    (node: DrawnNode) => (phrase ? (matches(node.id) ? "match" : "dim") : undefined),
    [phrase, matches],
  );
  const choose = (id?: string) => void attempt(select(items.find((item) => nodeOf(item) === id) ?? null));
  const next = (ids: string[]) => ids.length > 0 && choose(ids[(ids.indexOf(selected ?? "") + 1) % ids.length]);

  if (!graph || graph.nodes.length === 0) {
    const why = graph ? "Add a fact or an action, and it appears here." : (error ?? "Fix the errors to see it.");
    return (
      <Empty icon={Network} title={loading ? "Drawing…" : "There is no graph yet"}>
        {loading ? <Spinner /> : <p>{why}</p>}
      </Empty>
    );
  }
  const found = phrase ? graph.nodes.filter(matches).sort((a, b) => nameOf(a).length - nameOf(b).length) : [];
  return (
    <>
      <div className="bar graph-bar">
        <Filter
          id="graph-search"
          label="Search the graph"
          placeholder="Search"
          value={search}
          onChange={setSearch}
          onKeyDown={({ key }) => key === "Enter" && next(found)}
        />
        <span className="muted grow clip" role="status">
          {phrase && plural(found.length, "match", "matches")}
        </span>
        {graph.unreachable.length > 0 && (
          <Button
            kind="quiet"
            className="toned"
            data-tone="bad"
            title="Go to the next"
            onClick={() => next(graph.unreachable)}
          >
            {plural(graph.unreachable.length, "never runs", "never run")}
          </Button>
        )}
        {graph.in_cycles.length > 0 && (
          <Button
            kind="quiet"
            className="toned"
            data-tone="warn"
            title="Go to the next"
            onClick={() => next(graph.in_cycles)}
          >
            {graph.in_cycles.length} in cycles
          </Button>
        )}
        <select aria-label="How much to draw" value={depth} onChange={(event) => setDepth(Number(event.target.value))}>
          <option value={0}>Whole library</option>
          {[1, 2, 4, 8].map((links) => (
            <option key={links} value={links}>
              Within {plural(links, "link")}
            </option>
          ))}
        </select>
      </div>
      {value === null && (
        <Notice banner tone="warn">
          The text has errors. This is the last graph that could be drawn.
        </Notice>
      )}
      <Graph
        name="library"
        drawing={graph.drawing}
        selected={selected}
        follow={() => selected ?? centre}
        stateOf={stateOf}
        onSelect={(node) => (node || depth === 0) && choose(node?.id)}
        onOpen={focusText}
      />
    </>
  );
}
