// The selected item as a form. Each field edits the text as it is typed, and shows what the text says.

import { EditorView } from "@codemirror/view";
import { ListTree, PencilLine, SquarePen, Trash2 } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { commands, type FormField, type Item, type Mistake } from "../../bindings";
import { attempt, Button, Empty, IconButton, messageOf, oneAtATime, Prose } from "../../components";
import { findUses, removeItem, rename } from "./actions";
import { applyFix, loadForm, operate, settle } from "./editing";
import { fieldExtensions } from "./extensions";
import { nounOf, useEditing } from "./state";

/** The keys that show without "More", for the sections that have many. */
const usual: Record<string, string[]> = {
  facts: ["type", "start", "of", "about"],
  actions: ["needs", "effects", "cost", "params", "about"],
  goals: ["wants", "keeps", "budget", "about"],
};

const defaults: Record<string, string> = { start: "unknown", cost: "1", type: "that of its start" };

const examples: Record<string, string> = {
  objects: "depot",
  of: "place",
  is: "fuel > 0 and not broken",
  params: "to: place",
  needs: "door_open, or fuel >= 1",
  effects: "delivered, or fuel -= 1",
  later: "answered",
  wants: "delivered",
  keeps: "fuel >= 1",
  prefers: '[{ want = "washed", worth = 20 }]',
  budget: "dollars: 500",
  set: "fuel = 3",
  after: "2027-01-04",
  by: "ordered_on + 21",
  run: "git",
  sense: "git",
  env: '{ MODE = "quiet" }',
  on_exit: '{ 1 = ["failed"] }',
  expect: '{ status = "optimal", uses = ["drive"] }',
};

/** Items of these sections have a `name` field, or no name, in place of one that others refer to. */
const LISTED = ["advisories", "critics", "corrections", "tests"];

export function ItemForm() {
  const form = useEditing((editing) => editing.form);
  const mistakes = useEditing((editing) => editing.mistakes);
  const [more, setMore] = useState(false);
  if (!form)
    return (
      <Empty icon={SquarePen} title="Nothing is selected">
        <p>Choose an item on the left, or put the cursor in one, to edit it as a form.</p>
      </Empty>
    );
  const { item, at, fields } = form;
  const first = usual[item.section] ?? fields.map(({ key }) => key);
  const rank = ({ key }: FormField) => (first.includes(key) ? first.indexOf(key) : first.length);
  const shown = fields.filter(({ key, at }) => more || at || first.includes(key)).sort((a, b) => rank(a) - rank(b));
  const within = (place: FormField["at"]) =>
    mistakes.filter(({ at }) => place && at.file === place.file && at.from >= place.from && at.to <= place.to);
  const name = { file: at.file, offset: at.from };
  return (
    <section className="fill" aria-label="Form" data-form={item.name}>
      <div className="bar">
        <span className="caption">{nounOf(item.section)}</span>
        <h2 className="mono grow clip" title={item.name}>
          {item.name}
        </h2>
        {!LISTED.includes(item.section) && (
          <>
            <IconButton icon={PencilLine} label="Rename" onClick={() => void attempt(rename(name))} />
            <IconButton icon={ListTree} label="Find uses" onClick={() => void attempt(findUses(name))} />
          </>
        )}
        <IconButton icon={Trash2} label="Remove" onClick={() => void attempt(removeItem(item))} />
      </div>
      <div key={`${item.section} ${item.file} ${item.index}`} className="scroll item-form">
        <Mistakes mistakes={within(at)} />
        {shown.map((field) => (
          <Entry key={field.key} item={item} field={field} mistakes={within(field.at)} />
        ))}
        {fields.length > first.length && (
          <Button kind="quiet" aria-expanded={more} onClick={() => setMore(!more)}>
            {more ? "Fewer keys" : "More keys…"}
          </Button>
        )}
      </div>
    </section>
  );
}

function Mistakes({ mistakes }: { mistakes: Mistake[] }) {
  return mistakes.slice(0, 3).map((mistake, index) => (
    <small key={index} className="toned" data-tone={mistake.severity === "error" ? "bad" : "warn"} role="status">
      <Prose>{mistake.message.replace(/^\w+ `[^`]*`: /, "")}</Prose>.{" "}
      {mistake.fix && (
        <button type="button" className="link" onClick={() => applyFix(mistake)}>
          Fix: <Prose>{mistake.fix[0]}</Prose>
        </button>
      )}
    </small>
  ));
}

function Entry({ item, field, mistakes }: { item: Item; field: FormField; mistakes: Mistake[] }) {
  const { key, about, control, choices } = field;
  /** What is being typed. It may differ from the text in its spaces, or be refused. */
  const [typed, setTyped] = useState<string | null>(null);
  const [refusal, setRefusal] = useState<string | null>(null);
  const next = useRef({ item, value: "" });
  const [send] = useState(() =>
    oneAtATime(() =>
      operate({ kind: "form", edit: { kind: "set", key, ...next.current } }).then(
        () => setRefusal(null),
        (thrown) => setRefusal(messageOf(thrown)),
      ),
    ),
  );
  function change(value: string, done = false) {
    next.current = { item, value };
    setTyped(value);
    // Emptying a field on the way to another value shouldn't remove its key, and move it.
    if (value.trim() && !done) return void send();
    if (done)
      void attempt(
        send()
          .then(loadForm)
          .then(() => setTyped((now) => (now === value ? null : now))),
      );
  }
  const value = typed ?? field.value;
  const leave = () => typed !== null && !refusal && change(typed, true);
  const input = {
    words: <input aria-label={key} value={value} onChange={(event) => change(event.target.value)} onBlur={leave} />,
    flag: (
      <input
        type="checkbox"
        aria-label={key}
        checked={value === "true"}
        onChange={(event) => change(event.target.checked ? "true" : "", true)}
      />
    ),
    choice: (
      <select aria-label={key} value={value} onChange={(event) => change(event.target.value, true)}>
        {[...new Set(["", ...choices, value])].map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    ),
    fixed: <p className="muted">It is spread over several lines of the text; change it there.</p>,
  }[control as string] ?? (
    <Code item={item} field={field} value={value} typing={typed !== null} onChange={change} onBlur={leave} />
  );
  return (
    <div className="field" data-key={key} data-control={control}>
      <span>{key}</span>
      {input}
      {refusal && (
        <small className="toned" data-tone="bad" role="alert">
          <Prose>{refusal}</Prose>
        </small>
      )}
      <Mistakes mistakes={mistakes} />
      <small className="muted">
        <Prose>{about}</Prose>
        {control === "lines" && " One a line."}
      </small>
    </div>
  );
}

interface CodeProps {
  item: Item;
  field: FormField;
  value: string;
  /** While it is, the field has the newest value itself. */
  typing: boolean;
  onChange: (value: string) => void;
  onBlur: () => void;
}

/** A field that completes names. */
function Code(props: CodeProps) {
  const { key, control } = props.field;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const current = useRef(props);
  useLayoutEffect(() => void (current.current = props));
  useLayoutEffect(() => {
    const complete = (line: string) => settle().then(() => commands.fieldCompletions(current.current.item, key, line));
    const extensions = [
      fieldExtensions({
        label: key,
        example: defaults[key] ?? (examples[key] ? `such as ${examples[key]}` : ""),
        oneLine: control !== "lines",
        complete,
      }),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (transactions.some((it) => it.docChanged && !it.isUserEvent("shown")))
          current.current.onChange(state.doc.toString());
      }),
    ];
    const made = (view.current = new EditorView({
      doc: current.current.value,
      extensions,
      parent: host.current ?? undefined,
    }));
    return () => made.destroy();
  }, [key, control]);
  useEffect(() => {
    const shown = view.current;
    if (shown && !props.typing && shown.state.doc.toString() !== props.value)
      shown.dispatch({ changes: { from: 0, to: shown.state.doc.length, insert: props.value }, userEvent: "shown" });
  }, [props.value, props.typing]);
  return <div ref={host} className="code-field" onBlur={props.onBlur} />;
}
