// Other plans: the cheapest that really differ, or those that trade one kind of cost against another.

import { useState } from "react";
import { type Alternatives as Found, commands } from "../../bindings";
import { plural, Split, Tabs } from "../../components";
import { useSession } from "../../session";
import { NoPlan } from "./NoPlan";
import { Pareto } from "./Pareto";
import { Awaited, Unproven, useAnswer } from "./parts";
import { SideBySide } from "./SideBySide";

const kinds = [
  { id: "cheapest", title: "Cheapest" },
  { id: "pareto", title: "Trade-offs" },
] as const;

export function Alternatives() {
  const hasPlan = useSession((session) => session.plan !== null);
  const [kind, setKind] = useState<"cheapest" | "pareto">("cheapest");
  const [count, setCount] = useState(5);
  if (!hasPlan) return <NoPlan />;
  return (
    <>
      <div className="bar plan-tabs">
        <Tabs label="Kinds of alternative" tabs={kinds} value={kind} onChange={setKind} />
        <span className="grow" />
        {kind === "cheapest" && (
          <select aria-label="How many plans" value={count} onChange={(event) => setCount(Number(event.target.value))}>
            {[3, 5, 10, 20].map((count) => (
              <option key={count} value={count}>
                {count} plans
              </option>
            ))}
          </select>
        )}
      </div>
      {kind === "cheapest" ? <Cheapest count={count} /> : <TradeOffs />}
    </>
  );
}

const titlesOf = ({ plans }: Found) => plans.map((_, index) => `Plan ${index + 1}`);

function Cheapest({ count }: { count: number }) {
  const answer = useAnswer(() => commands.alternatives(count), [count]);
  return (
    <Awaited answer={answer} doing="Looking for other plans…">
      {(found) => (
        <>
          <Unproven lines={found.unproven} />
          {found.unproven.length === 0 && found.plans.length < count && !answer.loading && (
            <p className="pad muted ruled">
              {plural(found.plans.length, "plan")} in all. Any other only reorders steps, or adds needless ones.
            </p>
          )}
          <SideBySide titles={titlesOf(found)} plans={found.plans} rows={found.rows} usable />
        </>
      )}
    </Awaited>
  );
}

function TradeOffs() {
  const answer = useAnswer(commands.pareto, []);
  const [selected, setSelected] = useState(0);
  return (
    <Awaited answer={answer} doing="Looking for trade-offs…">
      {(found) => {
        const several = found.plans.length > 1;
        const table = (
          <SideBySide
            titles={titlesOf(found)}
            plans={found.plans}
            rows={found.rows}
            selected={several ? selected : undefined}
            usable
          />
        );
        return (
          <>
            <Unproven lines={found.unproven} />
            {several ? (
              <Split name="the chart" side="top" size={250}>
                <Pareto plans={found.plans} selected={selected} onSelect={setSelected} />
                {table}
              </Split>
            ) : (
              <>
                {found.unproven.length === 0 && (
                  <p className="pad muted ruled">There is no trade-off: no plan beats this one in any kind of cost.</p>
                )}
                {table}
              </>
            )}
          </>
        );
      }}
    </Awaited>
  );
}
