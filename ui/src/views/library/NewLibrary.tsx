// The dialog that makes a library from a template.

import { useState } from "react";
import { showView } from "../../app/registry";
import { commands } from "../../bindings";
import { attempt, Button, Dialog, Field, useLoad } from "../../components";
import { openFiles } from "../../session";
import "./library.css";

export function NewLibrary({ close }: { close: () => void }) {
  const { value: templates = [] } = useLoad(commands.templates, []);
  const [template, setTemplate] = useState("workflow");
  const [name, setName] = useState("library.toml");
  const { value: located } = useLoad(() => commands.locate(name.trim()), [name]);
  async function create() {
    const files = await commands.newLibrary(template, (await commands.locate(name.trim())).path);
    if (await openFiles(files)) showView("library");
  }
  const browse = async () => setName((await commands.browseSave(located?.path ?? name)) ?? name);
  return (
    <Dialog
      title="New library"
      submit="Create"
      disabled={!name.trim()}
      onSubmit={create}
      onClose={close}
      actions={<Button onClick={() => void attempt(browse())}>Browse…</Button>}
    >
      <Field label="File" hint={located?.path}>
        <input
          value={name}
          spellCheck={false}
          onChange={(event) => setName(event.target.value)}
          onFocus={(event) => event.target.select()}
        />
      </Field>
      <div role="radiogroup" aria-label="Template" className="templates">
        {templates.map(({ id, title, about }) => (
          <label key={id}>
            <input type="radio" name="template" value={id} checked={id === template} onChange={() => setTemplate(id)} />
            <strong>{title}</strong>
            <span className="muted">{about}</span>
          </label>
        ))}
      </div>
    </Dialog>
  );
}
