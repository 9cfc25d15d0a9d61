// The command palette: type a few letters of anything that the window can do.

import { type KeyboardEvent, useEffect, useState } from "react";
import { showDialog, useModal } from "../components";
import { availableCommands, type Command, runCommand } from "./commands";

const MOST_SHOWN = 60;

export function showPalette() {
  const commands = availableCommands().filter((command) => command.id !== "palette");
  showDialog((close) => <Palette commands={commands} close={close} />);
}

/** Those that have every word, with the closest first. */
function matching(commands: Command[], query: string): Command[] {
  const phrase = query.trim().toLowerCase();
  if (!phrase) return commands;
  const found = commands.map((command) => ({ command, title: command.title.toLowerCase() }));
  const rank = (title: string) => (title.startsWith(phrase) ? 0 : title.includes(phrase) ? 1000 : 2000) + title.length;
  return found
    .filter(({ title }) => phrase.split(/\s+/).every((word) => title.includes(word)))
    .sort((a, b) => rank(a.title) - rank(b.title))
    .map(({ command }) => command);
}

function Palette({ commands, close }: { commands: Command[]; close: () => void }) {
  const [query, setQuery] = useState("");
  const [at, setAt] = useState(0);
  const dialog = useModal();
  const shown = matching(commands, query).slice(0, MOST_SHOWN);
  useEffect(() => document.getElementById(`command-${at}`)?.scrollIntoView({ block: "nearest" }), [at]);

  function choose(command: Command | undefined) {
    // Closing gives the focus back, which must happen before a command moves it.
    dialog.current?.close();
    close();
    // It may have lapsed since the list was made.
    if (command) runCommand(command.id);
  }
  function onKeyDown(event: KeyboardEvent) {
    const move = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (move) setAt((at + move + shown.length) % Math.max(1, shown.length));
    else if (event.key === "Enter") choose(shown[at]);
    else return;
    event.preventDefault();
  }
  return (
    <dialog
      ref={dialog}
      className="palette"
      aria-label="Commands"
      onCancel={close}
      onClick={(event) => event.target === event.currentTarget && close()}
    >
      <input
        role="combobox"
        aria-label="Command"
        aria-expanded={shown.length > 0}
        aria-controls="commands"
        aria-activedescendant={shown[at] && `command-${at}`}
        placeholder="Type a command"
        spellCheck={false}
        value={query}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          setQuery(event.target.value);
          setAt(0);
        }}
      />
      <ul id="commands" role="listbox" aria-label="Commands" hidden={shown.length === 0}>
        {shown.map((command, index) => (
          <li
            key={command.id}
            id={`command-${index}`}
            className="row"
            role="option"
            aria-selected={index === at}
            onClick={() => choose(command)}
          >
            <span className="grow clip">{command.title}</span>
            {command.keys && <kbd>{command.keys}</kbd>}
          </li>
        ))}
      </ul>
      {shown.length === 0 && <p className="muted pad">No command matches.</p>}
    </dialog>
  );
}
