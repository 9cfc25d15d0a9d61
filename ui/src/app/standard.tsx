// The commands that belong to no one view.

import { commands } from "../bindings";
import { askOpenPath, Dialog, showDialog } from "../components";
import { closeFiles, isOpen, openFiles, useSession } from "../session";
import { availableCommands, registerCommands } from "./commands";
import { showPalette } from "./Palette";
import { showView, views } from "./registry";
import { chooseTheme } from "./theme";

const isPddl = (path: string) => /\.pddl$/i.test(path);

/** Half of a PDDL pair is of no use, so it asks for the other. */
async function openChosen(files: string[]) {
  const other = files.length === 1 && files.some(isPddl) ? await askOpenPath("Open the other PDDL file") : undefined;
  if (other !== null) await openFiles(other ? [...files, other] : files);
}

async function openTyped() {
  const path = await askOpenPath("Open a library or a PDDL file");
  if (path) await openChosen([path]);
}

function showKeys() {
  const bound = availableCommands()
    .filter((command) => command.keys)
    .reverse();
  showDialog((close) => (
    <Dialog title="Keyboard shortcuts" onClose={close}>
      <table tabIndex={0}>
        <tbody>
          {bound.map((command) => (
            <tr key={command.id}>
              <td>{command.title}</td>
              <td>
                <kbd>{command.keys}</kbd>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  ));
}

const world = () => useSession.getState().world;

registerCommands(() => [
  ...views.map(({ id, title }, index) => ({
    id: `view.${id}`,
    title: `Show ${title}`,
    keys: `Ctrl+${index + 1}`,
    when: isOpen,
    run: () => showView(id),
  })),
  {
    id: "world.undo",
    title: "Undo the last edit to the world",
    keys: "Ctrl+Z",
    when: () => !!world()?.can_undo,
    run: commands.undo,
  },
  {
    id: "world.redo",
    title: "Redo the edit to the world",
    keys: "Ctrl+Shift+Z",
    when: () => !!world()?.can_redo,
    run: commands.redo,
  },
  {
    id: "world.reset",
    title: "Reset all facts to the file",
    when: () => !!world()?.differing,
    run: () => commands.resetFacts(null),
  },
  { id: "plan.again", title: "Plan again from nothing", keys: "F5", when: isOpen, run: commands.planAgain },
  { id: "plan.cancel", title: "Cancel the search", keys: "Ctrl+.", when: isOpen, run: commands.cancel },
  { id: "palette", title: "Show all commands", keys: "Ctrl+K", run: showPalette },
  { id: "file.open", title: "Open…", keys: "Ctrl+O", run: async () => openChosen(await commands.browseOpen()) },
  { id: "file.type", title: "Open by path…", keys: "Ctrl+Shift+O", run: openTyped },
  { id: "file.close", title: "Close, and go to Start", keys: "Ctrl+W", when: isOpen, run: closeFiles },
  { id: "theme.system", title: "Theme: follow the system", run: () => chooseTheme(null) },
  { id: "theme.light", title: "Theme: light", run: () => chooseTheme("light") },
  { id: "theme.dark", title: "Theme: dark", run: () => chooseTheme("dark") },
  { id: "help.keys", title: "Keyboard shortcuts", keys: "F1", run: showKeys },
  { id: "file.quit", title: "Quit", keys: "Ctrl+Q", run: commands.quit },
]);
