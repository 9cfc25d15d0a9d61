// The Library view: the outline, the text or the graph with its results beneath, and the selected item's form.

import { FileText, Network, Save } from "lucide-react";
import { useEffect } from "react";
import { runCommand, useCommands } from "../../app/commands";
import { useNavigation } from "../../app/registry";
import { Button, Empty, Spinner, Split, useLoad } from "../../components";
import { addItem, article, findUses, focusForm, nextProblem, quickFix, removeItem, rename, revert } from "./actions";
import { Dependencies } from "./Dependencies";
import { cursor, focusText, goToDefinition, reveal, startEditing, viewOf } from "./editing";
import { ItemForm } from "./Form";
import "./library.css";
import { Outline } from "./Outline";
import { Panel } from "./Panel";
import { nounOf, sections, useEditing } from "./state";
import { FileTabs, Text } from "./Text";

export function Library() {
  const of = useEditing((editing) => editing.of);
  const { error } = useLoad(of === null ? () => startEditing() : null, []);
  if (of === "workspace") return <Editor />;
  return error ? (
    <Empty title="There is nothing to edit here">{error}</Empty>
  ) : (
    <Empty title="Reading…">{<Spinner />}</Empty>
  );
}

function Editor() {
  const pddl = useEditing((editing) => editing.pddl);
  const graph = useEditing((editing) => editing.graph);
  useLibraryCommands();
  useRequestedPlace();
  const middle = (
    <Split name="the results" side="bottom" size={170}>
      <section className="fill" aria-label={graph ? "Graph" : "Text"}>
        <div className="bar tabbed">
          <FileTabs />
          <Button kind="quiet" icon={FileText} aria-pressed={!graph} onClick={focusText}>
            Text
          </Button>
          <Button kind="quiet" icon={Network} aria-pressed={graph} onClick={() => useEditing.setState({ graph: true })}>
            Graph
          </Button>
          <SaveButton />
        </div>
        <div className="fill" hidden={graph}>
          <Text />
        </div>
        {graph && <Dependencies />}
      </section>
      <Panel />
    </Split>
  );
  return (
    <Split name="the outline" side="left" size={216}>
      <Outline />
      {pddl ? (
        middle
      ) : (
        <Split name="the form" side="right" size={320}>
          {middle}
          <ItemForm />
        </Split>
      )}
    </Split>
  );
}

function SaveButton() {
  const unsaved = useEditing(({ files }) => files.some((file) => file.unsaved));
  return (
    <Button icon={Save} title="Save (Ctrl+S)" disabled={!unsaved} onClick={() => runCommand("file.save")}>
      Save
    </Button>
  );
}

function useLibraryCommands() {
  const now = useEditing.getState;
  const hasForms = () => !now().pddl;
  const hasItem = () => hasForms() && now().form !== null;
  const focus = (id: string) => requestAnimationFrame(() => document.getElementById(id)?.focus());
  const showGraph = () => {
    useEditing.setState({ graph: true });
    focus("graph-search");
  };
  useCommands([
    { id: "library.text", title: "Go to the text", keys: "Alt+T", run: focusText },
    { id: "library.form", title: "Go to the form", keys: "Alt+M", when: hasItem, run: focusForm },
    { id: "library.graph", title: "Show the library as a graph", keys: "Alt+G", run: showGraph },
    { id: "library.find", title: "Find an item of the library", keys: "Ctrl+P", run: () => focus("outline-filter") },
    {
      id: "library.add",
      title: "Add an item…",
      keys: "Alt+N",
      when: hasForms,
      run: () => addItem(now().form?.item.section ?? "facts"),
    },
    ...Object.keys(sections).map((section) => ({
      id: `library.add:${section}`,
      title: `Add ${article(nounOf(section))}…`,
      when: hasForms,
      run: () => addItem(section),
    })),
    {
      id: "library.remove",
      title: "Remove the selected item",
      when: hasItem,
      run: () => {
        const { form } = now();
        return form && removeItem(form.item);
      },
    },
    { id: "library.definition", title: "Go to the definition", keys: "F12", run: () => goToDefinition(cursor()) },
    { id: "library.uses", title: "Find the uses of this name", keys: "Shift+F12", run: () => findUses(cursor()) },
    { id: "library.rename", title: "Rename everywhere…", keys: "F2", run: () => rename(cursor()) },
    { id: "library.next", title: "Go to the next problem", keys: "F8", run: nextProblem },
    { id: "library.fix", title: "Apply the fix for this line", keys: "Alt+Enter", run: quickFix },
    {
      id: "library.revert",
      title: "Drop the unsaved changes to this file…",
      when: () => now().files.some(({ path, unsaved }) => unsaved && path === now().file),
      run: revert,
    },
  ]);
}

/** Shows the place that another view has asked for. */
function useRequestedPlace() {
  const source = useNavigation((navigation) => navigation.source);
  useEffect(() => {
    const text = source && viewOf(source.file)?.state.doc;
    if (!text) return;
    useNavigation.setState({ source: null });
    const line = text.line(Math.min(source.line, text.lines));
    const from = line.from + [...line.text].slice(0, source.column - 1).join("").length;
    reveal({ file: source.file, from, to: from });
  }, [source]);
}
