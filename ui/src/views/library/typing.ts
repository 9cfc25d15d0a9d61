// Puts a typed character straight into the editor's state. Otherwise the browser edits the page and lays it out, and
// CodeMirror reads the change back and lays it out again.

import { EditorView } from "@codemirror/view";

/** Input methods, accent pickers and corrections compose or replace text, and are left to the browser. */
function beforeinput(event: InputEvent, view: EditorView): boolean {
  const [{ state }, { data: text }] = [view, event];
  const { from, to } = state.selection.main;
  const atCursor = from === to && event.getTargetRanges().every((range) => range.collapsed);
  if (event.inputType !== "insertText" || !event.cancelable || view.compositionStarted || !atCursor || !text)
    return false;
  const insert = () => state.update(state.replaceSelection(text), { userEvent: "input.type", scrollIntoView: true });
  if (!state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, text, insert)))
    view.dispatch(insert());
  return true;
}

export const directTyping = EditorView.domEventHandlers({ beforeinput });
