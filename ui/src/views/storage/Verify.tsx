// Audits the workspace, and shows the log's head hash or what has been altered.

import { commands } from "../../bindings";
import { Dialog, Field, Notice, Spinner, useLoad } from "../../components";

export function Verify({ close }: { close: () => void }) {
  const { value: audit, error, loading } = useLoad(commands.verifyWorkspace, []);
  return (
    <Dialog title="Verify the workspace" onClose={close} wide>
      {loading && <Spinner label="Checking every event" />}
      {error && <Notice tone="bad">{error}</Notice>}
      {audit?.faults.map((fault) => (
        <Notice key={fault} tone="bad">
          {fault}
        </Notice>
      ))}
      {audit?.faults.length === 0 && (
        <>
          <Notice tone="good">The workspace is sound, through event {audit.events}.</Notice>
          <Field label="Head hash" hint="Keep it elsewhere. With it, telos verify --head detects a rewritten log.">
            <input className="mono" readOnly value={audit.head} onFocus={(event) => event.target.select()} />
          </Field>
        </>
      )}
    </Dialog>
  );
}
