// The dialogs that fork a run and export one.

import { useState } from "react";
import { commands, type RunFormat } from "../../bindings";
import { attempt, Dialog, saveAs, showDialog, toast } from "../../components";
import { Choice, Effects, filled } from "./parts";
import { showRun } from "./runs";

function Fork({ run, event, effect, close }: { run: number; event: number; effect: string; close: () => void }) {
  const [effects, setEffects] = useState([effect]);
  const fork = async () => showRun(await commands.forkRun(run, event, filled(effects)), run);
  return (
    <Dialog title={`Fork run ${run} after event ${event}`} submit="Fork" onSubmit={fork} onClose={close}>
      <p>The fork is simulated from there, under the library of that time. It runs no command and waits for nobody.</p>
      <Effects label="What to change" effects={effects} onChange={setEffects} />
    </Dialog>
  );
}

export function showFork(run: number, event: number, effect = "") {
  showDialog((close) => <Fork run={run} event={event} effect={effect} close={close} />);
}

function Export({ run, close }: { run: number; close: () => void }) {
  const [format, setFormat] = useState<RunFormat>("file");
  const [include, setInclude] = useState({ private: false, output: false });
  const save = () =>
    saveAs(`Export run ${run}`, `run-${run}.${format === "file" ? "json" : "html"}`, async (path) => {
      await commands.exportRun(run, format, include, path);
      toast(`Saved ${path}`);
    });
  return (
    <Dialog title={`Export run ${run}`} submit="Save as…" onSubmit={() => void attempt(save())} onClose={close}>
      <div className="stack" role="radiogroup" aria-label="Format">
        <Choice
          type="radio"
          name="format"
          checked={format === "file"}
          onChange={() => setFormat("file")}
          hint="Opens in Telos on any machine."
        >
          Run file
        </Choice>
        <Choice
          type="radio"
          name="format"
          checked={format === "html"}
          onChange={() => setFormat("html")}
          hint="One page, for someone without Telos."
        >
          HTML report
        </Choice>
      </div>
      <div className="stack">
        <Choice checked={include.output} onChange={(output) => setInclude({ ...include, output })}>
          Include what commands printed
        </Choice>
        <Choice checked={include.private} onChange={(on) => setInclude({ ...include, private: on })}>
          Include the facts marked private
        </Choice>
      </div>
    </Dialog>
  );
}

export const showExport = (run: number) => showDialog((close) => <Export run={run} close={close} />);
