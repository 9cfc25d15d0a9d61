// The inspector's side of the search: the plans that it has found, the lower bound, and its mode and limits.

import type { SearchMode } from "../../bindings";
import { amount, duration, Section, Spinner } from "../../components";
import { configure, isSearching, useSession } from "../../session";

const MOST_LISTED = 6;
/** A proof that comes sooner than this has no story to tell. */
const INSTANT_MS = 100;

export function Improvements() {
  const latest = useSession((session) =>
    isSearching(session) && session.progress?.stamp === session.world?.stamp ? session.progress : session.outcome,
  );
  const [first] = latest?.found ?? [];
  if (!latest || !first) return null;
  const [live, answer] = "answer" in latest ? [null, latest.answer] : [latest, null];
  const { found } = latest;
  if (answer?.status === "optimal" && (found.length === 1 || answer.stats.ms < INSTANT_MS)) return null;
  const listed = [first, ...found.slice(1).slice(1 - MOST_LISTED)];
  const bound = answer?.status === "optimal" ? answer.cost : (live ?? answer)?.lower_bound;
  const bar = (name: string, cost: number, note: string, tone: string) => (
    <li key={`${name} ${cost}`} data-tone={tone} data-found={name}>
      <span className="muted">{name}</span>
      <i style={{ width: `${first.cost > 0 ? (100 * cost) / first.cost : 0}%` }} />
      <b>{amount(cost)}</b>
      <span className="muted">{note}</span>
    </li>
  );
  return (
    <Section title="Plans found" actions={live && <Spinner label="Improving" />}>
      <ul className="found">
        {listed.map(({ cost, ms }, index) => {
          const best = index === listed.length - 1;
          return bar(index === 0 ? "First" : best ? "Best" : "Better", cost, duration(ms), best ? "accent" : "plain");
        })}
        {bound != null && bar("Bound", bound, answer?.status === "optimal" ? "proven" : "at least", "good")}
      </ul>
    </Section>
  );
}

export function SearchSettings() {
  const settings = useSession((session) => session.world?.settings);
  if (!settings) return null;
  const limit = (key: "seconds" | "megabytes", label: string, choices: number[], words: (value: number) => string) => (
    <label>
      <span className="muted">{label}</span>
      <select
        aria-label={label}
        value={settings[key] ?? ""}
        onChange={(event) => void configure({ [key]: Number(event.target.value) || null })}
      >
        <option value="">Usual</option>
        {[...new Set([...choices, settings[key] ?? []].flat())]
          .sort((a, b) => a - b)
          .map((value) => (
            <option key={value} value={value}>
              {words(value)}
            </option>
          ))}
      </select>
    </label>
  );
  return (
    <Section title="Search">
      <div className="settings">
        <label>
          <span className="muted">Mode</span>
          <select
            aria-label="Mode"
            value={settings.mode}
            onChange={(event) => void configure({ mode: event.target.value as SearchMode })}
          >
            <option value="auto">Quick, then better</option>
            <option value="optimal">Proven cheapest</option>
            <option value="fast">First plan</option>
          </select>
        </label>
        {limit("seconds", "Time limit", [1, 10, 60, 600], (seconds) => `${seconds} s`)}
        {limit("megabytes", "Memory limit", [16, 256, 1024, 16384], (size) =>
          size < 1024 ? `${size} MB` : `${size / 1024} GB`,
        )}
      </div>
    </Section>
  );
}
