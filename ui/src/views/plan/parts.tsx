// Small pieces that several panes of the Plan view show.

import { showSource } from "../../app/registry";
import { type ChangeView, commands, type Question } from "../../bindings";
import { attempt } from "../../components";
import { AskedFact } from "../world/AskedFact";

/** Shows where something was written, in the Library view. */
export function revealOrigin(origin: number | undefined) {
  if (origin !== undefined) void attempt(commands.placeOf(origin)).then((place) => place && showSource(place));
}

export function changeText({ fact, after }: ChangeView): string {
  return after === "true" ? fact : after === "false" ? `not ${fact}` : `${fact} = ${after}`;
}

const tones = { met: "good", unmet: "bad", forgone: "warn", effect: "accent" };

/** Conditions or effects, each after a sign that the style sheet draws, or else numbered. */
export function Clauses({ items, sign }: { items: string[]; sign?: keyof typeof tones }) {
  return (
    <ul className="clauses">
      {items.map((item, index) => (
        <li key={index}>
          <span className="toned" data-tone={sign ? tones[sign] : "plain"} data-sign={sign} aria-hidden>
            {!sign && index + 1}
          </span>
          <code>{item}</code>
        </li>
      ))}
    </ul>
  );
}

/** Names and values. A pair with no value is left out. */
export function Pairs({ pairs }: { pairs: (readonly [string, string | null | undefined | false])[] }) {
  return (
    <dl className="pairs">
      {pairs.map(
        ([name, value], index) =>
          value && (
            <div key={index}>
              <dt className="muted">{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

const MOST_CHANGES = 200;

export function Changes({ changes }: { changes: ChangeView[] }) {
  if (changes.length === 0) return <p className="muted">None.</p>;
  return (
    <dl className="pairs mono">
      {changes.slice(0, MOST_CHANGES).map(({ fact, before, after }, index) => (
        <div key={index}>
          <dt>{fact}</dt>
          <dd>
            <span className="muted">{before} → </span>
            {after}
          </dd>
        </div>
      ))}
      {changes.length > MOST_CHANGES && (
        <div>
          <dt className="muted">and more</dt>
          <dd>{changes.length - MOST_CHANGES}</dd>
        </div>
      )}
    </dl>
  );
}

/** Unknown facts, each with its control, so that they can be supplied on the spot. */
export function Questions({ asks }: { asks: Question[] }) {
  return asks.map((ask) => <AskedFact key={ask.fact} label={ask.fact} about={ask.about} />);
}
