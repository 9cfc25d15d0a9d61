// Modal dialogs: one to fill with a form, and ready-made ones that ask a question and return the answer.

import { type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";
import { create } from "zustand";
import { commands } from "../bindings";
import { Button, Field, Notice } from "./controls";
import { attempt, messageOf } from "./toasts";

/** Opens a `<dialog>` as a modal for as long as it is mounted, and gives the focus back afterwards. */
export function useModal() {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return dialog;
}

interface Props {
  title: string;
  onClose: () => void;
  /** The label of the main button. Without one, the dialog has only Close. */
  submit?: string;
  /** The dialog closes once this is done. If it throws, the dialog stays open and shows the message. */
  onSubmit?: () => unknown;
  disabled?: boolean;
  wide?: boolean;
  /** More buttons, before the usual ones. */
  actions?: ReactNode;
  children: ReactNode;
}

export function Dialog({ title, onClose, submit, onSubmit, disabled, wide, actions, children }: Props) {
  const [error, setError] = useState<string | null>(null);
  const busy = useRef(false);
  const id = useId();
  async function send() {
    if (busy.current) return;
    busy.current = true;
    try {
      await onSubmit?.();
      onClose();
    } catch (thrown) {
      setError(messageOf(thrown));
    }
    busy.current = false;
  }
  return (
    <dialog
      ref={useModal()}
      className={wide ? "wide" : undefined}
      aria-labelledby={id}
      onCancel={(event) => {
        event.stopPropagation();
        onClose();
      }}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          void send();
        }}
      >
        <h2 id={id} className="title">
          {title}
        </h2>
        <div className="body">
          {children}
          {error && <Notice tone="bad">{error}</Notice>}
        </div>
        <div className="actions">
          {actions}
          <Button onClick={onClose}>{submit ? "Cancel" : "Close"}</Button>
          {submit && (
            <Button kind="primary" type="submit" disabled={disabled}>
              {submit}
            </Button>
          )}
        </div>
      </form>
    </dialog>
  );
}

const useDialogs = create<{ id: number; dialog: ReactNode }[]>(() => []);
let opened = 0;

/** Shows a dialog from anywhere, such as a command. */
export function showDialog(render: (close: () => void) => ReactNode) {
  const id = ++opened;
  const close = () => useDialogs.setState((open) => open.filter((other) => other.id !== id), true);
  useDialogs.setState((open) => [...open, { id, dialog: render(close) }], true);
}

export function Dialogs() {
  return useDialogs().map(({ id, dialog }) => <div key={id}>{dialog}</div>);
}

export function confirm(title: string, text: string, submit: string): Promise<boolean> {
  return new Promise((resolve) =>
    showDialog((close) => (
      <Dialog
        title={title}
        submit={submit}
        onSubmit={() => resolve(true)}
        onClose={() => {
          resolve(false);
          close();
        }}
      >
        <p>{text}</p>
      </Dialog>
    )),
  );
}

interface Question {
  title: string;
  label: string;
  submit: string;
  initial?: string;
  hint?: string;
  /** Uses the answer before the dialog closes, so that an error is shown beside it. */
  use?: (answer: string) => unknown;
  /** Offers another way to fill in the answer. */
  browse?: (answer: string) => Promise<string | null>;
}

function Ask({ question, done }: { question: Question; done: (answer: string | null) => void }) {
  const [text, setText] = useState(question.initial ?? "");
  const { browse } = question;
  const submit = async () => {
    await question.use?.(text.trim());
    done(text.trim());
  };
  return (
    <Dialog
      title={question.title}
      submit={question.submit}
      disabled={!text.trim()}
      onSubmit={submit}
      onClose={() => done(null)}
      actions={
        browse && (
          <Button onClick={() => void attempt(browse(text)).then((chosen) => chosen && setText(chosen))}>
            Browse…
          </Button>
        )
      }
    >
      <Field label={question.label} hint={question.hint}>
        <input
          value={text}
          spellCheck={false}
          onChange={(event) => setText(event.target.value)}
          onFocus={(event) => event.target.select()}
        />
      </Field>
    </Dialog>
  );
}

/** Asks for one line of text. `null` if the user cancels. */
export function askText(question: Question): Promise<string | null> {
  return new Promise((resolve) =>
    showDialog((close) => (
      <Ask
        question={question}
        done={(answer) => {
          resolve(answer);
          close();
        }}
      />
    )),
  );
}

type UsePath = (path: string) => unknown;

/**
 * Asks where to save, starting from `name` in the library's folder, and checks before a file is replaced. The dialog
 * stays until `write` is done, so an error is shown beside the path, and the workspace can't be closed meanwhile.
 */
export async function saveAs(title: string, name: string, write: UsePath) {
  const initial = (await commands.locate(name)).path;
  const use = async (typed: string) => {
    const { path, exists } = await commands.locate(typed);
    if (!exists || (await confirm("Replace the file?", `${path} already exists.`, "Replace"))) await write(path);
  };
  await askText({ title, label: "Save as", submit: "Save", initial, browse: commands.browseSave, use });
}

/** Asks for a file, typed or picked. The dialog stays until `read` is done, likewise. */
export async function askOpenPath(title: string, read?: UsePath): Promise<string | null> {
  const browse = async () => (await commands.browseOpen())[0] ?? null;
  let path: string | null = null;
  const use = async (typed: string) => {
    ({ path } = await commands.locate(typed));
    await read?.(path);
  };
  return (await askText({ title, label: "File", submit: "Open", browse, use })) && path;
}
