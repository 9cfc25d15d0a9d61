// Every item of the library, section by section, with a filter and the way to add one.

import { Plus } from "lucide-react";
import { useMemo, useState } from "react";
import type { Item } from "../../bindings";
import { attempt, Button, Filter, List } from "../../components";
import { addItem, article } from "./actions";
import { focusText, select } from "./editing";
import { nounOf, sections, useEditing } from "./state";

/** What a library needs before it can plan. */
const ESSENTIAL = ["facts", "actions", "goals"];

export function Outline() {
  const outline = useEditing((editing) => editing.outline);
  const pddl = useEditing((editing) => editing.pddl);
  const chosen = useEditing((editing) => editing.form?.item);
  const [filter, setFilter] = useState("");
  /** A string is the heading of that section. */
  const rows = useMemo(() => {
    const found = outline.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase()));
    return found.flatMap((item, index): (Item | string)[] =>
      found[index - 1]?.section === item.section ? [item] : [item.section, item],
    );
  }, [outline, filter]);
  const isChosen = (row: Item | string) =>
    typeof row !== "string" &&
    row.section === chosen?.section &&
    row.file === chosen.file &&
    row.index === chosen.index;
  const selected = rows.findIndex(isChosen);

  function choose(index: number) {
    // A heading passes the selection on, in the direction that it was moving.
    const row =
      typeof rows[index] === "string" ? rows[index === selected - 1 && index > 0 ? index - 1 : index + 1] : rows[index];
    if (typeof row === "object") void attempt(select(row));
  }
  const row = (index: number) => {
    const shown = rows[index];
    if (typeof shown === "string") return <span className="caption heading">{sections[shown]?.[0]}</span>;
    return (
      <span className="mono clip" title={shown?.name} data-item={shown?.name}>
        {shown?.name}
      </span>
    );
  };
  const lacking = pddl ? [] : ESSENTIAL.filter((section) => !outline.some((item) => item.section === section));
  return (
    <section className="fill outline" aria-label="Outline">
      <div className="bar">
        <Filter
          id="outline-filter"
          label="Filter the library’s items"
          value={filter}
          onChange={setFilter}
          onKeyDown={({ key }) =>
            (key === "Enter" || key === "ArrowDown") && choose(key === "Enter" ? 0 : selected + 1)
          }
        />
        {!pddl && (
          <Button
            icon={Plus}
            title="Add an item (Alt+N)"
            onClick={() => addItem(chosen?.section ?? lacking[0] ?? "actions")}
          >
            Add
          </Button>
        )}
      </div>
      {filter && rows.length === 0 && <p className="muted pad">No item matches.</p>}
      <List
        label="Items"
        count={rows.length}
        row={row}
        rowHeight={24}
        selected={selected < 0 ? null : selected}
        onSelect={choose}
        onOpen={focusText}
      />
      {lacking.length > 0 && (
        <div className="stack pad">
          <p className="muted">A plan takes facts, actions that change them, and a goal.</p>
          {lacking.map((section) => (
            <Button key={section} icon={Plus} onClick={() => addItem(section)}>
              Add {article(nounOf(section))}
            </Button>
          ))}
        </div>
      )}
    </section>
  );
}
