// One run: its plan and its timeline in the middle, the event and the world of that moment on the right.

import { useRef, useState } from "react";
import { useCommands } from "../../app/commands";
import { commands, type FactKey, type RunEntry, type Still } from "../../bindings";
import { Notice, Split, Tabs, useLatest, usePages } from "../../components";
import { Compare } from "./Compare";
import { useCursor } from "./cursor";
import { Details, FactDetails } from "./Details";
import { RunBar } from "./RunBar";
import { useRuns } from "./runs";
import { Scrubber } from "./Scrubber";
import { LibraryThen, PlanThen, WorldThen } from "./Then";
import { Timeline } from "./Timeline";

/** A plan's drawing crosses from Rust only when the plan is another. */
function useStill(run: number, event: number | null, filter: string, most: number) {
  const last = useRef<Still>(null);
  async function load(event: number) {
    const [drawn, drawing] = [last.current?.scene.plan?.event ?? null, last.current?.drawing ?? null];
    const still = await commands.still(run, event, filter, most, drawn);
    return (last.current = still.scene.plan?.event === drawn ? { ...still, drawing } : still);
  }
  return useLatest(event === null ? null : () => load(event), [event, filter, most]);
}

export function Replay({ entry }: { entry: RunEntry }) {
  const run = entry.record.id;
  const cursor = useCursor(run);
  const beside = useRuns((runs) => runs.beside);
  const [tab, setTab] = useState<"plan" | "library">("plan");
  const [filter, setFilter] = useState("");
  const [fact, setFact] = useState<FactKey | null>(null);
  // Facts come as far down as they have been scrolled to.
  const { to, onRange } = usePages(32);
  const { value: { scene, details, drawing } = {}, error } = useStill(run, cursor.event, filter, to + 1);
  const tabs = [
    { id: "plan", title: "Plan" },
    { id: "library", title: "Library" },
  ] as const;
  useCommands(
    tabs.map(({ id, title }) => ({
      id: `replay.${id}`,
      title: `Replay: show the ${title.toLowerCase()} of that moment`,
      run: () => setTab(id),
    })),
  );
  const problem = cursor.error ?? error;
  return (
    <>
      <RunBar entry={entry} cursor={cursor} />
      {problem && (
        <Notice banner tone="bad">
          {problem}
        </Notice>
      )}
      {beside !== null ? (
        <Compare left={beside} right={run} />
      ) : (
        <>
          <Split name="the moment" side="right" size={320}>
            <Split name="the timeline" side="bottom" size={250}>
              <section className="fill" aria-label="That moment" data-paused={!cursor.playing && !cursor.following}>
                <div className="bar plan-tabs">
                  <Tabs label="What to see of that moment" tabs={tabs} value={tab} onChange={setTab} />
                  <span className="grow" />
                  <span className="muted small clip then-note">
                    {tab === "library"
                      ? scene && (scene.library_is_current ? "the same as today's" : "changed since")
                      : scene?.plan?.cost && `${scene.plan.goal} · cost ${scene.plan.cost}`}
                  </span>
                </div>
                {scene &&
                  (tab === "plan" ? (
                    <PlanThen run={run} plan={scene.plan} drawn={drawing} />
                  ) : (
                    <LibraryThen hash={scene.library} />
                  ))}
              </section>
              <Timeline run={run} cursor={cursor} follow={scene?.moment.event} />
            </Split>
            <Split name="the world of that moment" side="bottom" size={250}>
              {fact ? (
                <FactDetails run={run} fact={fact} cursor={cursor} onClose={() => setFact(null)} />
              ) : (
                <Details scene={scene} details={details} />
              )}
              <WorldThen
                scene={scene}
                filter={filter}
                setFilter={setFilter}
                fact={fact}
                setFact={setFact}
                onRange={onRange}
              />
            </Split>
          </Split>
          <Scrubber entry={entry} cursor={cursor} scene={scene} />
        </>
      )}
    </>
  );
}
