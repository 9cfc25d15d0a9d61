// The commands that look after the workspace's record, and that bring documents in and out.

import { registerCommands } from "../../app/commands";
import { commands } from "../../bindings";
import { askText, showDialog, toast } from "../../components";
import { isOpen } from "../../session";

async function backUp() {
  const day = new Date().toISOString().slice(0, 10);
  const copied = await askText({
    title: "Back up the workspace",
    label: "Copy to",
    submit: "Back up",
    initial: (await commands.locate(`workspace-${day}.db`)).path,
    browse: commands.browseSave,
    use: async (typed) => commands.backUpWorkspace((await commands.locate(typed)).path),
  });
  if (copied) toast(`Copied the workspace to ${copied}.`);
}

const dialogs = [
  ["storage.goals", "Goals and their states…", async () => (await import("./Goals")).Goals],
  ["storage.import", "Import a run or AgentSam data…", async () => (await import("./Exchange")).ImportFile],
  ["storage.export", "Export an AgentSam contract…", async () => (await import("./Exchange")).ExportContract],
  ["storage.verify", "Verify the workspace", async () => (await import("./Verify")).Verify],
] as const;

registerCommands([
  ...dialogs.map(([id, title, load]) => ({
    id,
    title,
    when: isOpen,
    run: async () => {
      const Shown = await load();
      showDialog((close) => <Shown close={close} />);
    },
  })),
  { id: "storage.backup", title: "Back up the workspace…", when: isOpen, run: backUp },
]);
