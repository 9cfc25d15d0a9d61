// The buttons, keys, speed and slider that move through a plan or a run.

import { Pause, Play, SkipBack, SkipForward, StepBack, StepForward } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { useCommands } from "../app/commands";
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

export function Player({ moves, playing, speed, onSpeed, slider, marks, className = "", children, ...rest }: Props) {
  useCommands(controls.map(([id, keys]) => ({ id: `play.${id}`, keys, when: () => !slider.disabled, ...moves[id] })));
  return (
    <div className={`transport row ${className}`} role="group" {...rest}>
      {controls.map(([id, keys, icon]) => (
        <IconButton
          key={id}
          icon={id === "toggle" && playing ? Pause : icon}
          kind={id === "toggle" ? "primary" : "quiet"}
          label={id !== "toggle" ? moves[id].title : playing ? "Pause" : "Play"}
          keys={keys}
          disabled={slider.disabled || moves[id].disabled}
          onClick={moves[id].run}
        />
      ))}
      <select aria-label="Speed" value={speed} onChange={(event) => onSpeed(Number(event.target.value))}>
        {speeds.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
      <div className="track">
        <div aria-hidden>{marks}</div>
        <input type="range" min={0} {...slider} />
      </div>
      {children}
    </div>
  );
}
