// The buttons, keys, speed and slider that move through a plan or a run.

import { type LucideIcon, Pause, Play, SkipBack, SkipForward, StepBack, StepForward } from "lucide-react";
import { type ComponentProps, memo, type ReactNode } from "react";
import { runCommand, useCommands } from "../app/commands";
import { IconButton } from "./controls";
import "./player.css";

const speeds = [0.5, 1, 2, 4, 16];
const controls = [
  ["start", "Home", SkipBack],
  ["back", ",", StepBack],
  ["toggle", "Space", Play],
  ["forward", ".", StepForward],
  ["end", "End", SkipForward],
] as const;

interface Move {
  title: string;
  run: () => void;
  /** Whether it has nowhere to go. */
  disabled?: boolean;
}

interface Props extends ComponentProps<"div"> {
  moves: Record<(typeof controls)[number][0], Move>;
  playing: boolean;
  speed: number;
  onSpeed: (speed: number) => void;
  disabled?: boolean;
}

interface MoveProps {
  id: string;
  icon: LucideIcon;
  label: string;
  keys: string;
  disabled?: boolean;
}

/** The style sheet shows it in place of the Play icon. */
const pause = <Pause aria-hidden />;

const MoveButton = memo(function MoveButton({ id, ...rest }: MoveProps) {
  return (
    <IconButton kind={id === "toggle" ? "primary" : "quiet"} onClick={() => runCommand(`play.${id}`)} {...rest}>
      {id === "toggle" && pause}
    </IconButton>
  );
});

const Speed = memo(function Speed({ speed, onSpeed }: Pick<Props, "speed" | "onSpeed">) {
  return (
    <select aria-label="Speed" value={speed} onChange={(event) => onSpeed(Number(event.target.value))}>
      {speeds.map((speed) => (
        <option key={speed} value={speed}>
          {speed}×
        </option>
      ))}
    </select>
  );
});

/** Its children follow the buttons, and begin with a `Track`. */
export function Player({ moves, playing, speed, onSpeed, disabled, className = "", children, ...rest }: Props) {
  useCommands(controls.map(([id, keys]) => ({ id: `play.${id}`, keys, when: () => !disabled, ...moves[id] })));
  return (
    <div className={`transport row ${className}`} role="group" {...rest}>
      {controls.map(([id, keys, icon]) => (
        <MoveButton
          key={id}
          id={id}
          icon={icon}
          label={id !== "toggle" ? moves[id].title : playing ? "Pause" : "Play"}
          keys={keys}
          disabled={disabled || moves[id].disabled}
        />
      ))}
      <Speed speed={speed} onSpeed={onSpeed} />
      {children}
    </div>
  );
}

/** The slider. `marks` is what is drawn along it. */
export function Track({ marks, ...slider }: ComponentProps<"input"> & { marks: ReactNode }) {
  return (
    <div className="track">
      <div aria-hidden>{marks}</div>
      <input type="range" min={0} {...slider} />
    </div>
  );
}
