// How CodeMirror is set up, for a file and for a field of a form. Every colour and suggestion comes from Rust.

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  type CompletionContext,
  selectedCompletion,
  snippet,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
  placeholder,
  tooltips,
} from "@codemirror/view";
import { styleNonce } from "../../app/theme";
import { type Colour, commands, type Completions, type Cursor } from "../../bindings";
import { attempt } from "../../components";
import { directTyping } from "./typing";

const setColours = StateEffect.define<DecorationSet>();

const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (set, { effects, changes }) => effects.find((effect) => effect.is(setColours))?.value ?? set.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function paint(view: EditorView, tokens: [number, number, Colour][]) {
  const inside = tokens.filter(([, to]) => to <= view.state.doc.length);
  const marks = inside.map(([from, to, colour]) => Decoration.mark({ class: `token-${colour}` }).range(from, to));
  view.dispatch({ effects: setColours.of(Decoration.set(marks)) });
}

function completing(ask: (context: CompletionContext) => Promise<Completions>): Extension {
  const source = async (context: CompletionContext) => {
    if (!context.explicit && !context.matchBefore(/[\p{L}_?:[(][\p{L}\p{N}_-]*$/u)) return null;
    const { typed, options } = await ask(context);
    return {
      from: context.pos - typed,
      validFor: /^[\p{L}\p{N}_]*$/u,
      options: options.map(({ label, insert, detail, about, colour }) => ({
        label,
        detail,
        info: about || undefined,
        boost: { variable: 2, fact: 1, keyword: -1 }[colour as string],
        apply: insert.includes("${}") ? snippet(insert) : insert,
      })),
    };
  };
  // A word that is complete already needs no completing, so Enter goes on to start a line.
  const passEnter = (view: EditorView) => {
    const [chosen, { head }] = [selectedCompletion(view.state)?.apply, view.state.selection.main];
    if (typeof chosen === "string" && view.state.sliceDoc(head - chosen.length, head) === chosen) closeCompletion(view);
    return false;
  };
  return [
    Prec.highest(keymap.of([{ key: "Enter", run: passEnter }])),
    autocompletion({ override: [source], icons: false }),
  ];
}

const common = (label: string): Extension => [
  EditorView.cspNonce.of(styleNonce),
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  highlightSpecialChars(),
  history(),
  closeBrackets(),
  directTyping,
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
];

interface Host {
  settle: () => Promise<unknown>;
  goToDefinition: (at: Cursor) => Promise<unknown>;
}

function element(tag: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text });
}

export function textExtensions(file: string, name: string, { settle, goToDefinition }: Host): Extension {
  const pddl = /\.pddl$/i.test(file);
  const language = {
    commentTokens: { line: pddl ? ";" : "#" },
    closeBrackets: { brackets: ["(", "[", "{", '"'], before: ')]}",' },
  };
  const hover = hoverTooltip(async (_, offset) => {
    await settle();
    const meaning = await commands.meaning({ file, offset });
    if (!meaning) return null;
    const dom = Object.assign(element("div", ""), { className: "meaning" });
    dom.append(element("code", meaning.signature), element("p", meaning.about));
    return { pos: meaning.at.from, end: meaning.at.to, above: true, create: () => ({ dom }) };
  });
  const mousedown = (event: MouseEvent, view: EditorView) => {
    const offset = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
    if (offset !== null) void attempt(goToDefinition({ file, offset }));
    return offset !== null;
  };
  return [
    completing(({ pos }) => settle().then(() => commands.completions({ file, offset: pos }))),
    keymap.of([{ key: "Tab", run: acceptCompletion }, ...searchKeymap]),
    common(`The text of ${name}`),
    EditorState.languageData.of(() => [language]),
    EditorView.domEventHandlers({ mousedown }),
    placeholder("Type here, or add a fact, an action and a goal from the list on the left."),
    [colours, hover, lintGutter(), lineNumbers(), drawSelection(), bracketMatching(), search({ top: true })],
    [highlightActiveLine(), highlightActiveLineGutter(), highlightSelectionMatches()],
  ];
}

interface FieldOptions {
  label: string;
  example: string;
  oneLine: boolean;
  /** Given what stands before the cursor on its line. */
  complete: (line: string) => Promise<Completions>;
}

export function fieldExtensions({ label, example, oneLine, complete }: FieldOptions): Extension {
  return [
    completing(({ state, pos }) => complete(state.sliceDoc(state.doc.lineAt(pos).from, pos))),
    common(label),
    tooltips({ position: "fixed" }),
    placeholder(example),
    EditorView.lineWrapping,
    EditorState.changeFilter.of(({ newDoc }) => !oneLine || newDoc.lines === 1),
  ];
}
