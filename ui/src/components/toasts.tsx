// Short messages in a corner, for results and errors that have no place of their own.

import { X } from "lucide-react";
import { create } from "zustand";
import type { Tone } from "../bindings";
import { IconButton, Notice } from "./controls";

const useToasts = create<{ text: string; tone: Tone }[]>(() => []);

function dismiss(text: string) {
  useToasts.setState((shown) => shown.filter((other) => other.text !== text), true);
}

/** An error stays until it is dismissed. */
export function toast(text: string, tone: Tone = "good") {
  dismiss(text);
  useToasts.setState((shown) => [...shown.slice(-2), { text, tone }], true);
  if (tone !== "bad") setTimeout(() => dismiss(text), 4000);
}

/** The words in whatever a command rejected with. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Object && "message" in thrown ? String(thrown.message) : String(thrown);
}

/** Waits for a command. A failure becomes a toast, and the result `undefined`. */
export async function attempt<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (thrown) {
    toast(messageOf(thrown), "bad");
  }
}

export function Toasts() {
  return (
    <div className="toasts stack">
      {useToasts().map(({ text, tone }) => (
        <Notice key={text} tone={tone} actions={<IconButton icon={X} label="Dismiss" onClick={() => dismiss(text)} />}>
          {text}
        </Notice>
      ))}
    </div>
  );
}
