// Starts the page, and opens whatever Telos was launched with.

import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./styles/fonts.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./components/components.css";
import "./app/app.css";
import { Channel } from "@tauri-apps/api/core";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { dropFiles, runCommand } from "./app/commands";
import "./app/standard";
import type { ShellEvent } from "./bindings";
import { attempt } from "./components";
import { launch, openFiles } from "./session";

import.meta.glob("./views/*/register.{ts,tsx}", { eager: true });

// The web view's own menu offers to reload and to go back, which mean nothing here.
addEventListener("contextmenu", (event) => {
  const editable = event.target instanceof Element && event.target.closest("input, textarea, [contenteditable]");
  if (!editable && getSelection()?.isCollapsed) event.preventDefault();
});

const events = new Channel<ShellEvent>((event) => {
  if (event.kind === "command") runCommand(event.value);
  else void attempt(dropFiles(event.value, openFiles));
});

// Without its fonts, the page would search the system's, and be laid out twice.
const fonts = ["Inter Latin", "JetBrains Mono Latin"].map((name) => document.fonts.load(`1em "${name}"`));
void Promise.allSettled([launch(events), ...fonts]).then(() => {
  const root = document.getElementById("root");
  if (root) flushSync(() => createRoot(root).render(<App />));
});
