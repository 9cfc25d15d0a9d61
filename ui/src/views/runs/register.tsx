import { Rocket } from "lucide-react";
import { registerCommands, runCommand } from "../../app/commands";
import { registerSlot, registerView } from "../../app/registry";
import { commands } from "../../bindings";
import { askOpenPath, Badge, Button, confirm, lazy, plural } from "../../components";
import { beforeClose, isOpen } from "../../session";
import { showRun, useRuns } from "./runs";

const showNewRun = async (live = false) => (await import("./NewRun")).showNewRun(live);
const reviewTrust = async () => (await import("./Trust")).reviewTrust();
const readSensors = async () => (await import("./Trust")).readSensors();

function Waiting() {
  const count = useRuns(({ entries }) => entries.reduce((sum, entry) => sum + entry.questions.length, 0));
  return (
    count > 0 && (
      <Badge tone="warn" title={`${plural(count, "question")} waiting for you`}>
        {count}
      </Badge>
    )
  );
}

function RunButton() {
  return (
    <Button icon={Rocket} title="Simulate or run this goal (Ctrl+R)" onClick={() => runCommand("run.simulate")}>
      Run…
    </Button>
  );
}

const importRun = () =>
  askOpenPath("Import a run", async (path) => {
    const { run } = await commands.importFile(path, null, null);
    if (run !== null) await showRun(run);
  });

registerView({
  id: "runs",
  title: "Runs",
  order: 4,
  component: lazy(async () => (await import("./Runs")).Runs),
  badge: Waiting,
});
registerSlot("plan.actions", RunButton);
registerCommands([
  { id: "run.simulate", title: "New run: simulated…", keys: "Ctrl+R", when: isOpen, run: () => showNewRun() },
  { id: "run.live", title: "New run: live…", keys: "Ctrl+Shift+R", when: isOpen, run: () => showNewRun(true) },
  { id: "run.import", title: "Import a run…", when: isOpen, run: importRun },
  { id: "run.trust", title: "Review the library's commands…", when: isOpen, run: reviewTrust },
  { id: "run.sense", title: "Read the sensors", when: isOpen, run: readSensors },
]);

beforeClose(() => {
  const busy =
    isOpen() &&
    useRuns.getState().entries.find(({ live, driven, record }) => live && driven && record.status === "running");
  const text = "If this window started it, its commands are ended, and it waits to be resumed.";
  return !busy || confirm(`Close while live run ${busy.record.id} is under way?`, text, "Close");
});
