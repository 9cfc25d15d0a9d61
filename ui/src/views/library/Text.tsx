// The text of one file, with its tabs, what stands between it and the disk, and the meaning of the name at the cursor.

import { useLayoutEffect, useRef } from "react";
import type { FileState, Side } from "../../bindings";
import { attempt, Button, Notice, Tabs } from "../../components";
import { operate, viewOf } from "./editing";
import "./editor.css";
import { useEditing } from "./state";

export function FileTabs() {
  const files = useEditing((editing) => editing.files);
  const file = useEditing((editing) => editing.file);
  const tabs = files.map(({ path, name, unsaved, conflict }) => ({
    id: path,
    title: `${name}${conflict ? " (conflict)" : unsaved ? " •" : ""}`,
  }));
  return (
    <div className="file-tabs grow">
      <Tabs label="Files" tabs={tabs} value={file} onChange={(file) => useEditing.setState({ file, graph: false })} />
    </div>
  );
}

function Standing({ file: { path, name, conflict, missing, used } }: { file: FileState }) {
  const choice = (keep: Side, words: string) => (
    <Button onClick={() => void attempt(operate({ kind: "resolve", file: path, keep }))}>{words}</Button>
  );
  if (conflict)
    return (
      <Notice banner tone="warn">
        <p>
          Another program changed lines of {name} that you have changed too. The text that you don’t keep is copied
          beside the file.
        </p>
        <div className="row wrap conflict">
          {choice("both", "Show both")}
          {choice("mine", "Keep mine")}
          {choice("theirs", "Take theirs")}
        </div>
      </Notice>
    );
  if (used && !missing) return null;
  return (
    <Notice banner tone="warn">
      {used ? `${name} is no longer on the disk. Saving writes it again.` : `The library no longer includes ${name}.`}
    </Notice>
  );
}

export function Text() {
  const path = useEditing((editing) => editing.file);
  const file = useEditing(({ files }) => files.find((file) => file.path === path));
  const meaning = useEditing((editing) => editing.meaning);
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const view = viewOf(path);
    if (!view || view.dom.parentNode === host.current) return;
    host.current?.replaceChildren(view.dom);
    view.dispatch({ effects: view.scrollSnapshot() });
  }, [path]);
  return (
    <>
      {file && <Standing file={file} />}
      <div ref={host} className="text fill" />
      <div className="at-cursor row">
        <code className="clip">{meaning?.signature}</code>
        <span className="muted grow clip">{meaning?.about}</span>
      </div>
    </>
  );
}
