// The World pane: every fact, editable in place, with those that the plan depends on first.

import { ChevronDown, ChevronRight, Redo2, Undo2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { registerCommands, useCommands } from "../../app/commands";
import { showView } from "../../app/registry";
import { commands, type FactGroup } from "../../bindings";
import {
  amount,
  attempt,
  Button,
  Empty,
  Filter,
  IconButton,
  List,
  Notice,
  useLatest,
  usePages,
} from "../../components";
import { configure, isOpen, usePlayhead, useSession } from "../../session";
import { Fact } from "./Fact";
import { Footer } from "./Footer";
import "./world.css";

registerCommands([
  {
    id: "world.find",
    title: "Find a fact",
    keys: "Ctrl+E",
    when: isOpen,
    run: () => {
      showView("plan");
      requestAnimationFrame(() => document.querySelector<HTMLInputElement>("#fact-filter")?.select());
    },
  },
]);

export function World() {
  const world = useSession((session) => session.world);
  const worlds = useSession((session) => session.library?.worlds)?.filter((name) => name !== "default") ?? [];
  const [filter, setFilter] = useState("");
  const [onlyEdited, setOnlyEdited] = useState(false);
  const [folded, setFolded] = useState<string[]>([]);
  const { from, to, onRange } = usePages(64);
  const [arrangement, steady] = useArrangement();
  const [derivedInView, setDerivedInView] = useState(false);
  const only_edited = onlyEdited && !!world?.differing;
  const playedTo = usePlayhead(({ applied }) => (derivedInView ? applied : 0));
  const { value: page, error } = useLatest(
    () => commands.facts({ filter, only_edited, folded, arrangement }, from, to - from, playedTo),
    [filter, only_edited, folded, arrangement, from, to, playedTo, world?.stamp],
  );
  useEffect(
    () => setDerivedInView(!!page?.rows.some(({ kind, row }) => kind === "fact" && row.control.kind === "derived")),
    [page],
  );
  useCommands(
    [...worlds, null].map((name) => ({
      id: `world:${name ?? ""}`,
      title: `World: ${name ?? "the blackboard"}`,
      when: () => worlds.length > 0,
      run: () => configure({ world: name }),
    })),
  );
  if (!world) return null;

  const fold = ({ id }: FactGroup) =>
    setFolded(folded.includes(id) ? folded.filter((other) => other !== id) : [...folded, id]);
  const entry = (index: number) => page?.rows[index - page.first];
  function row(index: number) {
    const found = entry(index);
    if (found?.kind !== "group") return found && <Fact row={found.row} />;
    const { title, count, cut_short, folded } = found.row;
    return (
      <button type="button" className="fact-group row" aria-expanded={!folded} onClick={() => fold(found.row)}>
        {folded ? <ChevronRight aria-hidden /> : <ChevronDown aria-hidden />}
        <span className="clip">{title}</span>
        <span className="count">
          {amount(count)}
          {cut_short && "+, filter for the rest"}
        </span>
      </button>
    );
  }
  function rowKey(index: number) {
    const found = entry(index);
    return !found ? index : found.kind === "group" ? `group ${found.row.id}` : `fact ${found.row.label}`;
  }
  return (
    <section className="fill world" aria-label="World">
      <div className="bar">
        <h2 className="caption">World</h2>
        <Filter
          id="fact-filter"
          label="Filter the facts"
          value={filter}
          data-saved={filter === ""}
          onChange={setFilter}
        />
        <IconButton
          icon={Undo2}
          label="Undo the last edit"
          keys="Ctrl+Z"
          disabled={!world.can_undo}
          onClick={() => void attempt(commands.undo())}
        />
        <IconButton
          icon={Redo2}
          label="Redo the edit"
          keys="Ctrl+Shift+Z"
          disabled={!world.can_redo}
          onClick={() => void attempt(commands.redo())}
        />
      </div>
      {world.settings.world !== null && (
        <Notice
          banner
          tone="warn"
          actions={
            <Button title="Copy this world to the blackboard" onClick={() => void attempt(commands.adoptWorld())}>
              Adopt
            </Button>
          }
        >
          Supposed; not stored.
        </Notice>
      )}
      {error && (
        <Notice banner tone="bad">
          {error}
        </Notice>
      )}
      <div className="fill" {...steady}>
        {page?.total === 0 ? (
          <Empty title={filter ? "No fact matches" : "The library has no facts"} />
        ) : (
          <List label="Facts" count={page?.total ?? 0} row={row} rowKey={rowKey} onRange={onRange} />
        )}
      </div>
      <Footer world={world} worlds={worlds} onlyEdited={only_edited} setOnlyEdited={setOnlyEdited} />
    </section>
  );
}

/** Facts are put in order again for each new plan, but not while someone is working among them. */
function useArrangement() {
  const serial = useSession((session) => session.plan?.serial ?? null);
  const [arrangement, setArrangement] = useState(0);
  const busy = useRef({ pointer: false, keys: false, serial });
  function settle(change: Partial<typeof busy.current>) {
    const { pointer, keys, serial } = Object.assign(busy.current, change);
    if (serial !== null) setArrangement((now) => (now > 0 && (pointer || keys) ? now : serial));
  }
  useEffect(() => settle({ serial }), [serial]);
  const steady = {
    onPointerMove: () => void (busy.current.pointer = true),
    onPointerLeave: () => settle({ pointer: false }),
    onFocus: (event: React.FocusEvent) => void (busy.current.keys = event.target.matches(":focus-visible, select")),
    onBlur: (event: React.FocusEvent) => event.currentTarget.contains(event.relatedTarget) || settle({ keys: false }),
  };
  return [arrangement, steady] as const;
}
