// Keeps the page's editors in step with Rust's: typed text goes out whole, and changes, colours and mistakes come back.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, ChangeSet, type Text } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { Channel } from "@tauri-apps/api/core";
import { showView } from "../../app/registry";
import {
  commands,
  type Cursor,
  type FileState,
  type Item,
  type Mistake,
  type Operation,
  type Stretch,
} from "../../bindings";
import { attempt, toast, oneAtATime } from "../../components";
import { beforeClose, useSession } from "../../session";
import { paint, textExtensions } from "./extensions";
import { useEditing } from "./state";

/** How long another program gets to finish saving, and how long typing pauses before the tests run. */
const SETTLE_MS = 80;
const TEST_AFTER_MS = 250;
/** How far beyond the visible text colours are fetched, in characters. */
const COLOUR_MARGIN = 6000;

interface Document {
  view: EditorView;
  /** What has been typed since the text was last sent. */
  unsent: ChangeSet;
  /** The text that Rust's answers are about. */
  read: Text | null;
}

const documents = new Map<string, Document>();
/** Marks a change or a selection that the user didn't make in the text. */
const ours = Annotation.define<true>();
let queue: Promise<unknown> = Promise.resolve();
let starting: Promise<unknown> | null = null;
const timers = { refresh: 0, test: 0 };

export const viewOf = (path: string) => documents.get(path)?.view;
const isRead = ({ view, read }: Document) => view.state.doc === read;
/** An answer that comes after the editor has closed is of no use, and nor is its failure. */
const quietly = (work: Promise<unknown>) =>
  void attempt(work.catch((thrown: unknown) => useEditing.getState().of && Promise.reject(thrown as Error)));

function enqueue<T>(work: () => Promise<T>): Promise<T> {
  const result = queue.then(work);
  queue = result.catch(() => undefined);
  return result;
}

/** Starts on the open workspace's files, or on `broken` ones in their place. */
export function startEditing(broken: string[] | null = null): Promise<unknown> {
  if (broken) void stopEditing();
  const touched = new Channel<null>(() => {
    clearTimeout(timers.refresh);
    timers.refresh = setTimeout(() => quietly(operate({ kind: "refresh" })), SETTLE_MS);
  });
  return (starting ??= enqueue(async () => {
    await commands.openEditor(broken, touched);
    await exchange({ kind: "read" });
    useEditing.setState({ of: broken ? "broken" : "workspace" });
  }));
}

export function stopEditing(): Promise<unknown> {
  starting = null;
  // The editor goes from view at once, or it would offer the old files in the next workspace.
  const { of } = useEditing.getState();
  useEditing.setState({ of: null });
  return enqueue(async () => {
    // Rust keeps what is unsaved, so it must have all of it.
    if (of ?? useEditing.getState().of) await attempt(exchange({ kind: "read" }));
    Object.values(timers).forEach(clearTimeout);
    useEditing.setState(useEditing.getInitialState(), true);
    documents.forEach(({ view }) => view.destroy());
    documents.clear();
    await commands.closeEditor();
  });
}

beforeClose(() => attempt(settle()).then(() => true));
useSession.subscribe((now, before) => {
  if (starting && (now.opened !== before.opened || (!now.library && before.library))) void stopEditing();
});

/** Sends what has been typed and does an operation. It rejects with the reason if that fails. */
export function operate(operation: Operation): Promise<unknown> {
  return enqueue(async () => useEditing.getState().of && exchange(operation));
}

/** Waits until Rust has all that has been typed. */
export const settle = oneAtATime(() =>
  enqueue(async () => [...documents.values()].every(isRead) || exchange({ kind: "read" })),
);

async function exchange(operation: Operation) {
  const typed = [...documents].filter(([, { unsent }]) => !unsent.empty);
  typed.forEach(([, sent]) => (sent.unsent = ChangeSet.empty(sent.view.state.doc.length)));
  const texts = typed.map(([path, { view }]): [string, string] => [path, view.state.doc.toString()]);
  const { revision, pddl, files, outline, mistakes, note, error } = await commands.editText(texts, operation);
  files.forEach(takeChanges);
  const before = useEditing.getState();
  const shown = files.filter((file) => file.used || file.unsaved);
  const file = shown.find(({ path }) => path === before.file) ?? shown[0];
  useEditing.setState({ revision, pddl, files: shown, file: file?.path ?? "", outline: outline ?? before.outline });
  if (mistakes) {
    showMistakes(mistakes);
    [recolour, loadForm].forEach((follow) => quietly(follow()));
    clearTimeout(timers.test);
    timers.test = setTimeout(() => quietly(test()), TEST_AFTER_MS);
  }
  if (note) toast(note);
  if (error) throw new Error(error);
}

/** Rust's changes are to the text as it was sent, so they move past whatever has been typed since. */
function takeChanges({ path, name, changes }: FileState) {
  const known = documents.get(path);
  if (!known) {
    const extensions = [
      textExtensions(path, name, { settle, goToDefinition }),
      EditorView.updateListener.of((update) => onUpdate(path, update)),
    ];
    const view = new EditorView({ doc: changes[0]?.insert, extensions });
    documents.set(path, { view, unsent: ChangeSet.empty(view.state.doc.length), read: view.state.doc });
    return;
  }
  if (changes.length > 0) {
    const theirs = ChangeSet.of(changes, known.unsent.length);
    known.view.dispatch({ changes: theirs.map(known.unsent), annotations: ours.of(true) });
    known.unsent = known.unsent.map(theirs, true);
  }
  if (known.unsent.empty) known.read = known.view.state.doc;
}

function onUpdate(path: string, update: ViewUpdate) {
  const own = documents.get(path);
  const byUser = update.transactions.filter((transaction) => !transaction.annotation(ours));
  if (!own) return;
  byUser.forEach(({ changes }) => (own.unsent = own.unsent.compose(changes)));
  if (byUser.some(({ docChanged, selection }) => docChanged || selection)) {
    quietly(settle());
    quietly(followCursor());
  } else if (update.viewportChanged) quietly(recolour());
}

const recolour = oneAtATime(async () => {
  const { file } = useEditing.getState();
  const own = documents.get(file);
  if (!own || !isRead(own)) return;
  const [{ doc }, { from, to }] = [own.view.state, own.view.viewport];
  const colours = await commands.colours(file, Math.max(0, from - COLOUR_MARGIN), to + COLOUR_MARGIN);
  if (own.view.state.doc === doc) paint(own.view, colours);
});
useEditing.subscribe((now, before) => now.file !== before.file && quietly(recolour()));

function showMistakes(mistakes: Mistake[]) {
  useEditing.setState({ mistakes });
  for (const [path, own] of documents) {
    const here = mistakes.filter(({ at }) => at.file === path);
    if (isRead(own)) own.view.dispatch(setDiagnostics(own.view.state, here.map(diagnosticOf)));
  }
}

function diagnosticOf({ at, severity, message, help, fix }: Mistake): Diagnostic {
  const actions = fix ? [fix] : [];
  return {
    from: at.from,
    to: at.to,
    severity,
    message: help && !fix ? `${message}\n${help}` : message,
    // The diagnostic moves with the text around it, and its fix goes along.
    actions: actions.map(([name, { from, to, insert }]) => ({
      name,
      apply: (view, now) => view.dispatch({ changes: { from: from + now - at.from, to: to + now - at.from, insert } }),
    })),
  };
}

const test = oneAtATime(async () => {
  const { revision } = useEditing.getState();
  const tests = await commands.runTests();
  if (tests && useEditing.getState().revision === revision) useEditing.setState({ tests, tested: revision });
});

/** Applies a mistake's fix, unless the text has changed since it was found. */
export function applyFix({ at, fix }: Mistake) {
  const own = documents.get(at.file);
  if (!fix || !own || !isRead(own)) return;
  reveal(at);
  own.view.dispatch({ changes: fix[1] });
}

export function cursor(): Cursor {
  const { file } = useEditing.getState();
  return { file, offset: viewOf(file)?.state.selection.main.head ?? 0 };
}

let wanted: Item | null = null;

export const loadForm = oneAtATime(async () => {
  const asked = wanted;
  const form = asked && (await commands.form(asked));
  if (wanted !== asked) return;
  wanted = form?.item ?? null;
  useEditing.setState({ form });
});
useEditing.subscribe((now, before) => now.of === null && before.of !== null && (wanted = null));

const followCursor = oneAtATime(async () => {
  await settle();
  const [at, before] = [cursor(), wanted];
  const [item, meaning] = await Promise.all([commands.itemAt(at), commands.meaning(at)]);
  useEditing.setState({ meaning });
  // An item that was chosen meanwhile stays chosen.
  if (wanted?.name !== before?.name || (item?.name === wanted?.name && item?.section === wanted?.section)) return;
  wanted = item;
  await loadForm();
});

/** Shows an item's form, and brings its text into view. */
export async function select(item: Item | null) {
  wanted = item;
  await loadForm();
  const { form } = useEditing.getState();
  if (!form) return;
  useEditing.setState({ file: form.at.file, meaning: null });
  scrollTo(form.at, [ours.of(true)]);
}

function scrollTo({ file, from, to }: Omit<Stretch, "line">, annotations: Annotation<true>[] = []) {
  const view = viewOf(file);
  if (!view || to > view.state.doc.length) return;
  const effects = EditorView.scrollIntoView(from, { y: "nearest", yMargin: view.dom.clientHeight / 3 });
  view.dispatch({ selection: { anchor: to, head: from }, effects, annotations });
}

/** Puts the cursor on a stretch of text, and the focus there. */
export function reveal(at: Omit<Stretch, "line">) {
  if (useEditing.getState().of === "workspace") showView("library");
  useEditing.setState({ file: at.file, graph: false });
  scrollTo(at);
  focusText();
}

/** The text may have to be shown before it can take the focus. */
export function focusText() {
  const focus = () => viewOf(useEditing.getState().file)?.focus();
  useEditing.setState({ graph: false });
  focus();
  requestAnimationFrame(focus);
}

export async function goToDefinition(at: Cursor) {
  await settle();
  const found = await commands.definition(at);
  if (found) reveal(found);
  else toast("There is no declared name at the cursor.", "warn");
}
