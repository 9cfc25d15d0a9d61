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
  slider: ComponentProps<"input">;
  /** What is drawn along the slider. */
  marks: ReactNode;
}

interface MoveProps {
  id: string;
  icon: LucideIcon;
  label: string;
  keys: string;
  disabled?: boolean;
}

const MoveButton = memo(function MoveButton({ id, ...rest }: MoveProps) {
  return <IconButton kind={id === "toggle" ? "primary" : "quiet"} onClick={() => runCommand(`play.${id}`)} {...rest} />;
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

export function Player({ moves, playing, speed, onSpeed, slider, marks, className = "", children, ...rest }: Props) {
  useCommands(controls.map(([id, keys]) => ({ id: `play.${id}`, keys, when: () => !slider.disabled, ...moves[id] })));
  return (
    <div className={`transport row ${className}`} role="group" {...rest}>
      {controls.map(([id, keys, icon]) => (
        <MoveButton
          key={id}
          id={id}
          icon={id === "toggle" && playing ? Pause : icon}
          label={id !== "toggle" ? moves[id].title : playing ? "Pause" : "Play"}
          keys={keys}
          disabled={slider.disabled || moves[id].disabled}
        />
      ))}
      <Speed speed={speed} onSpeed={onSpeed} />
      <div className="track">
        <div aria-hidden>{marks}</div>
        <input type="range" min={0} {...slider} />
      </div>
      {children}
    </div>
  );
}
