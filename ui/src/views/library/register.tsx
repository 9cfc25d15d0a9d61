// The Library view's places in the window. The editor itself is loaded only when something needs it.

import { FilePlus } from "lucide-react";
import { useEffect } from "react";
import { registerCommands, runCommand } from "../../app/commands";
import { registerSlot, registerView } from "../../app/registry";
import { commands } from "../../bindings";
import { attempt, Button, lazy, showDialog } from "../../components";
import { isOpen, useSession } from "../../session";
import { NewLibrary } from "./NewLibrary";
import { useEditing } from "./state";

const editing = () => import("./editing");
const actions = () => import("./actions");
const isToml = () => isOpen() && !useSession.getState().library?.pddl;

function Unsaved() {
  const unsaved = useEditing(({ files }) => files.some((file) => file.unsaved));
  return (
    unsaved && (
      <span role="img" aria-label="unsaved" title="Unsaved changes">
        •
      </span>
    )
  );
}

/** Text that was never saved comes back with its workspace. */
function Restore() {
  useEffect(() => {
    void attempt(commands.hasUnsavedText().then(async (waiting) => waiting && (await editing()).startEditing()));
  }, []);
  return null;
}

function Mend() {
  const unopened = useSession((session) => session.unopened);
  const mend = async (files: string[]) => (await import("./Mend")).mend(files);
  if (!unopened?.diagnostics.length) return null;
  return <Button onClick={() => void attempt(mend(unopened.files))}>Fix in the editor</Button>;
}

registerView({
  id: "library",
  title: "Library",
  order: 2,
  badge: Unsaved,
  component: lazy(async () => (await import("./Library")).Library),
});
registerSlot("toolbar", Restore);
registerSlot("unopened", Mend);
registerSlot("start", () => (
  <Button icon={FilePlus} onClick={() => runCommand("file.new")}>
    New…
  </Button>
));
registerCommands([
  {
    id: "file.new",
    title: "New library…",
    keys: "Ctrl+N",
    run: () => showDialog((close) => <NewLibrary close={close} />),
  },
  {
    id: "file.save",
    title: "Save the library",
    keys: "Ctrl+S",
    when: isOpen,
    run: async () => (await actions()).save(),
  },
  { id: "plan.keep", title: "Keep this plan as a test…", when: isToml, run: async () => (await actions()).keepPlan() },
  {
    id: "world.keep",
    title: "Save this world as a named world…",
    when: isToml,
    run: async () => (await actions()).keepWorld(),
  },
  {
    id: "world.pddl",
    title: "Save this world as a PDDL problem…",
    when: isOpen,
    run: async () => (await actions()).exportWorld(),
  },
]);
