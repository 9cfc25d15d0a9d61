// What the user can ask of the library being edited: save, add, rename, remove, and keep a plan or a world.

import { useState } from "react";
import { showView } from "../../app/registry";
import { commands, type Cursor, type Item, type Operation } from "../../bindings";
import { askText, confirm, Dialog, Field, saveAs, showDialog, toast } from "../../components";
import { useSession } from "../../session";
import { applyFix, cursor, operate, reveal, select, settle, startEditing, viewOf } from "./editing";
import { nounOf, sections, useEditing } from "./state";

export async function save() {
  await startEditing();
  try {
    await operate({ kind: "save" });
  } finally {
    const conflict = useEditing.getState().files.find((file) => file.conflict);
    if (conflict) reveal({ file: conflict.path, from: 0, to: 0 });
  }
}

export async function revert() {
  const { file } = useEditing.getState();
  if (await confirm("Drop the unsaved changes?", "Undo in the text brings them back.", "Drop them"))
    await operate({ kind: "revert", file });
}

/** Does an operation that adds an item, and selects that. */
async function adding(operation: Operation, section: string, name: string) {
  await operate(operation);
  await select(useEditing.getState().outline.find((item) => item.section === section && item.name === name) ?? null);
}

function AddItem({ initial, close }: { initial: string; close: () => void }) {
  const [[section, name, start], setChoice] = useState([initial, "", "false"] as [string, string, string]);
  const today = useSession((session) => session.world?.today) ?? "";
  const starts = { false: "True or false", "0": "A number", [today]: "A date", '""': "Text" };
  async function add() {
    await adding({ kind: "form", edit: { kind: "add", section, name: name.trim() } }, section, name.trim());
    const item = useEditing.getState().form?.item;
    if (item && section === "facts")
      await operate({ kind: "form", edit: { kind: "set", item, key: "start", value: start } });
    // After the dialog has closed and given the focus back.
    setTimeout(focusForm);
  }
  return (
    <Dialog
      title={`Add ${article(nounOf(section))}`}
      submit="Add"
      disabled={!name.trim()}
      onSubmit={add}
      onClose={close}
    >
      <Field label="Name">
        <input spellCheck={false} value={name} onChange={(event) => setChoice([section, event.target.value, start])} />
      </Field>
      <Field label="What it is">
        <select value={section} onChange={(event) => setChoice([event.target.value, name, start])}>
          {Object.keys(sections).map((id) => (
            <option key={id} value={id}>
              {nounOf(id)}
            </option>
          ))}
        </select>
      </Field>
      {section === "facts" && (
        <Field label="Its value" hint="Its form offers more: a list of names, an object, or unknown.">
          <select value={start} onChange={(event) => setChoice([section, name, event.target.value])}>
            {["false", "0", today, '""'].map((value) => (
              <option key={value} value={value}>
                {starts[value]}
              </option>
            ))}
          </select>
        </Field>
      )}
    </Dialog>
  );
}

export const article = (noun: string) => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;

export function addItem(section: string) {
  showDialog((close) => <AddItem initial={section} close={close} />);
}

export function focusForm() {
  document.querySelector<HTMLElement>(".item-form :is(input, select, .cm-content)")?.focus();
}

export async function removeItem(item: Item) {
  await operate({ kind: "form", edit: { kind: "remove", item } });
  await select(null);
  toast(`Removed ${item.name}. Undo in the text brings it back.`);
}

export async function rename(at: Cursor) {
  await settle();
  const home = await commands.definition(at);
  if (!home) return toast("There is no declared name at the cursor.", "warn");
  const initial = viewOf(home.file)?.state.sliceDoc(home.from, home.to);
  await askText({
    title: `Rename ${initial} everywhere`,
    label: "New name",
    submit: "Rename",
    initial,
    hint: "Renaming a fact or an object saves every file, and its stored values follow it.",
    use: (to) => operate({ kind: "rename", at, to }),
  });
}

export async function findUses(at: Cursor) {
  await settle();
  useEditing.setState({ uses: await commands.uses(at), panel: "uses" });
}

/** Applies the fix nearest to the cursor on its line. */
export function quickFix() {
  const { file, offset } = cursor();
  const line = viewOf(file)?.state.doc.lineAt(offset).number;
  const here = useEditing.getState().mistakes.filter(({ at, fix }) => fix && at.file === file && at.line === line);
  const [nearest] = here.sort((a, b) => Math.abs(a.at.from - offset) - Math.abs(b.at.from - offset));
  if (nearest) applyFix(nearest);
  else toast("There is no fix for this line.", "warn");
}

export function nextProblem() {
  const [{ file, offset }, { mistakes }] = [cursor(), useEditing.getState()];
  const later = mistakes.find(({ at }) => at.file === file && at.from > offset);
  const elsewhere = mistakes[mistakes.findLastIndex(({ at }) => at.file === file) + 1];
  const next = later ?? elsewhere ?? mistakes[0];
  if (next) reveal(next.at);
}

async function keep(kind: "keep_plan" | "keep_world", section: string, title: string, hint: string) {
  await startEditing();
  const use = (name: string) => adding({ kind, name }, section, name);
  if (!(await askText({ title, label: "Name", submit: "Add to the library", hint, use }))) return;
  showView("library");
  if (section === "tests") useEditing.setState({ panel: "tests" });
}

export const keepPlan = () =>
  keep("keep_plan", "tests", "Keep this plan as a test", "The test holds this world, this goal and this answer.");

export const keepWorld = () =>
  keep("keep_world", "worlds", "Save this world", "A world called default is the one that the library starts in.");

export async function exportWorld() {
  const write = async (path: string) => toast(await commands.exportWorld(path));
  if (useSession.getState().library?.pddl)
    return saveAs("Save this world as a PDDL problem", "saved-problem.pddl", write);
  await askText({
    title: "Save this world as PDDL",
    label: "Folder",
    submit: "Save",
    initial: (await commands.locate("")).path,
    hint: "It gets a domain and a problem, for the goal on show.",
    use: async (folder) => write((await commands.locate(folder)).path),
  });
}
