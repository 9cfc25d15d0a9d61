// What shows while nothing is open: examples, recent files, and ways to begin.

import {
  Bot,
  Boxes,
  FileText,
  FolderOpen,
  Gamepad2,
  GitBranch,
  type LucideIcon,
  Scale,
  ShieldAlert,
  Truck,
  Workflow,
} from "lucide-react";
import { runCommand } from "../../app/commands";
import { Slot } from "../../app/registry";
import { placeText } from "../../app/status";
import { commands } from "../../bindings";
import { attempt, Button, Dialog, Notice, useLoad, Prose } from "../../components";
import { openFiles, useSession } from "../../session";
import logo from "../../../../src-tauri/icons/icon.svg";
import "./start.css";

const MOST_DIAGNOSTICS = 100;

const icons: Record<string, LucideIcon> = {
  engineering: Workflow,
  "risk-report": ShieldAlert,
  "game-character": Gamepad2,
  greenhouse: Bot,
  delivery: Truck,
  git: GitBranch,
  litigation: Scale,
};

export function Start() {
  const { value: choices, error } = useLoad(commands.choices, []);
  return (
    <main className="start">
      <div>
        <header className="row">
          <img src={logo} alt="" width={46} height={46} />
          <div className="grow">
            <h1>Telos</h1>
            <p className="muted">Write actions, state a goal, and watch the plan change with the world.</p>
          </div>
          <Slot name="start" />
          <Button icon={FolderOpen} onClick={() => runCommand("file.open")}>
            Open…
          </Button>
        </header>
        {error && <Notice tone="bad">{error}</Notice>}
        <section aria-label="Examples">
          <h2 className="caption">Examples</h2>
          <div className="cards">
            {choices?.examples.map(({ id, title, about }) => {
              const Icon = icons[id] ?? Boxes;
              return (
                <button
                  key={id}
                  type="button"
                  data-example={id}
                  onClick={() => void attempt(commands.installExample(id).then(openFiles))}
                >
                  <Icon aria-hidden />
                  <strong>{title}</strong>
                  <span className="muted">{about}</span>
                </button>
              );
            })}
          </div>
        </section>
        {!!choices?.recent.length && (
          <section aria-label="Recent">
            <h2 className="caption">Recent</h2>
            {choices.recent.map(({ name, files }) => (
              <button
                key={files.join()}
                type="button"
                className="recent row"
                title={files.join("\n")}
                onClick={() => void attempt(openFiles(files))}
              >
                <FileText aria-hidden />
                <strong className="clip">{name}</strong>
                <span className="muted grow clip">{files.at(-1)}</span>
              </button>
            ))}
          </section>
        )}
        <p className="muted">
          Drop a library, or a PDDL domain and problem, anywhere on this window. <kbd>Ctrl+K</kbd> lists every command.
        </p>
      </div>
    </main>
  );
}

/** Why files couldn't be opened, with the place of each mistake. */
export function Unopened() {
  const unopened = useSession((session) => session.unopened);
  if (!unopened) return null;
  const { files, message, diagnostics } = unopened;
  return (
    <Dialog
      wide
      title={`Couldn’t open ${files.join(" and ")}`}
      onClose={() => useSession.setState({ unopened: null })}
      actions={
        <>
          <Slot name="unopened" />
          <Button onClick={() => void attempt(openFiles(files))}>Try again</Button>
        </>
      }
    >
      {diagnostics.length === 0 && <Notice tone="bad">{message}</Notice>}
      {diagnostics.slice(0, MOST_DIAGNOSTICS).map((diagnostic, index) => (
        <Notice key={index} tone={diagnostic.severity === "error" ? "bad" : "warn"}>
          <p>
            {diagnostic.file && <code>{placeText(diagnostic)} </code>}
            <Prose>{diagnostic.message}</Prose>
          </p>
          {(diagnostic.help ?? diagnostic.fix) && <p className="muted">{diagnostic.help ?? diagnostic.fix?.title}</p>}
        </Notice>
      ))}
      {diagnostics.length > MOST_DIAGNOSTICS && (
        <p className="muted">And {diagnostics.length - MOST_DIAGNOSTICS} more.</p>
      )}
    </Dialog>
  );
}
