// Runs, events and values in words.

import {
  Ban,
  Check,
  CircleAlert,
  CircleDot,
  CircleStop,
  CircleX,
  Flag,
  Hand,
  type LucideIcon,
  Pencil,
  Play,
  Route,
} from "lucide-react";
import type { Datum, FactKey, MomentKind, RunEntry, RunStatus, StepName, Tone } from "../../bindings";

export const statuses: Record<RunStatus, [Tone, LucideIcon]> = {
  running: ["accent", Play],
  waiting: ["warn", Hand],
  blocked: ["bad", CircleAlert],
  satisfied: ["good", Check],
  refused: ["bad", Ban],
  failed: ["bad", CircleX],
  cancelled: ["plain", CircleStop],
};

export const kinds: Record<MomentKind, { title: string; tone: Tone; icon: LucideIcon }> = {
  step: { title: "Steps", tone: "good", icon: CircleDot },
  edit: { title: "Edits", tone: "plain", icon: Pencil },
  plan: { title: "Plans", tone: "accent", icon: Route },
  approval: { title: "Approvals", tone: "warn", icon: Hand },
  failure: { title: "Failures", tone: "bad", icon: CircleX },
  status: { title: "Status", tone: "plain", icon: Flag },
};

const call = (name: string, args: string[]) => (args.length > 0 ? `${name}(${args.join(", ")})` : name);

export const factText = ({ name, args }: FactKey) => call(name, args);
export const stepText = ({ action, args }: StepName) => call(action, args);

/** `null` stands for a fact that the library doesn't have. */
export function valueText(value: Datum | null): string {
  if (value === null) return "–";
  return value.kind === "unknown"
    ? "unknown"
    : value.kind === "text"
      ? JSON.stringify(value.value)
      : String(value.value);
}

export const runKind = ({ live, record }: RunEntry) => (live ? "live" : record.spec.live ? "imported" : "simulated");

const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });
const calendar = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

export const timeText = (at: number) => clock.format(at);
export const dateText = (at: number) => calendar.format(at);

/** With a sign for each character that would otherwise be unseen, or reorder the text around it. */
export function spelt(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : `\\u{${code.toString(16)}}`;
  });
}
