// Imports a file into the workspace, and exports the workspace as one of AgentSam's contracts.

import { useState } from "react";
import { commands, type Contract, type Imported } from "../../bindings";
import { attempt, Button, Dialog, Field, plural, saveAs, showDialog, toast } from "../../components";

export function ImportFile({ close }: { close: () => void }) {
  const [file, setFile] = useState("");
  const [account, setAccount] = useState("");
  const [repository, setRepository] = useState("");
  async function submit() {
    const { path } = await commands.locate(file.trim());
    tell(await commands.importFile(path, account.trim() || null, repository.trim() || null));
  }
  const browse = () => attempt(commands.browseOpen()).then((chosen) => chosen?.[0] && setFile(chosen[0]));
  return (
    <Dialog
      title="Import"
      submit="Import"
      disabled={!file.trim()}
      onSubmit={submit}
      onClose={close}
      actions={<Button onClick={() => void browse()}>Browse…</Button>}
    >
      <Field label="File" hint="An exported run, AgentSam's JSON, or an AgentSam database, which is only read.">
        <input name="file" value={file} spellCheck={false} onChange={(event) => setFile(event.target.value)} />
      </Field>
      <Field label="Account">
        <input name="account" value={account} onChange={(event) => setAccount(event.target.value)} />
      </Field>
      <Field label="Repository" hint="Give either or both only for a database that holds several repositories.">
        <input name="repository" value={repository} onChange={(event) => setRepository(event.target.value)} />
      </Field>
    </Dialog>
  );
}

function tell({ run, documents, goals, facts, notes }: Imported) {
  if (run !== null) return toast(`Imported as run ${run}.`);
  const changed = `${plural(goals, "goal", "goals")} and ${plural(facts, "fact", "facts")}`;
  const summary = `Imported ${plural(documents, "new document", "new documents")}, which changed ${changed}.`;
  if (notes.length === 0) return toast(summary);
  showDialog((close) => (
    <Dialog title="Imported" onClose={close}>
      <p>{summary} Some of it is kept in the log only:</p>
      <ul>
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </Dialog>
  ));
}

const contracts: Record<Contract, string> = {
  world: "World: the blackboard, the goal and the actions",
  blackboard: "Blackboard",
  goal: "Goals",
  action: "Actions",
  plan: "Plan",
  event: "Events",
};

export function ExportContract({ close }: { close: () => void }) {
  const [contract, setContract] = useState<Contract>("world");
  const [include, setInclude] = useState({ private: false, output: false });
  const submit = () =>
    saveAs("Export the contract", `${contract}.json`, async (path) => {
      await commands.exportContract(contract, include, path);
      toast(`Wrote ${path}.`);
    });
  const choice = (key: keyof typeof include, label: string) => (
    <label className="row">
      <input type="checkbox" checked={include[key]} onChange={() => setInclude({ ...include, [key]: !include[key] })} />
      {label}
    </label>
  );
  return (
    <Dialog title="Export an AgentSam contract" submit="Export…" onSubmit={submit} onClose={close}>
      <Field label="Contract">
        <select name="contract" value={contract} onChange={(event) => setContract(event.target.value as Contract)}>
          {Object.entries(contracts).map(([name, title]) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
      </Field>
      {choice("private", "Keep private facts")}
      {choice("output", "Keep what commands printed")}
    </Dialog>
  );
}
