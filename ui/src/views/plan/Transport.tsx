// Plays, pauses and steps through the plan.

import { memo } from "react";
import { useShallow } from "zustand/react/shallow";
import type { PlanView } from "../../bindings";
import { Player, plural, Track } from "../../components";
import { changesAt, seek, select, stepBy, togglePlay, usePlayhead, useSession } from "../../session";
import { changeText } from "./parts";

const MOST_TICKS = 60;

const setSpeed = (speed: number) => usePlayhead.setState({ speed });

/** The inspector and the graph follow the playhead unless a step is selected. */
const moving = (move: () => void) => () => {
  select(null);
  move();
};

export function Transport() {
  const plan = useSession((session) => session.plan?.view);
  const end = plan ? plan.steps.length + 1 : 0;
  const [atStart, atEnd, playing, speed] = usePlayhead(
    useShallow(({ at, playing, speed }) => [at === 0, at === end, playing, speed] as const),
  );
  const moves = {
    start: { title: "Go to the start of the plan", run: moving(() => seek(0)), disabled: atStart },
    back: { title: "Step back", run: moving(() => stepBy(-1)), disabled: atStart },
    toggle: { title: "Play or pause", run: moving(togglePlay) },
    forward: { title: "Step forward", run: moving(() => stepBy(1)), disabled: atEnd },
    end: { title: "Go to the end of the plan", run: moving(() => seek(end)), disabled: atEnd },
  };
  return (
    <Player aria-label="Playing" moves={moves} playing={playing} speed={speed} onSpeed={setSpeed} disabled={!plan}>
      <Position plan={plan} end={end} />
    </Player>
  );
}

/** All that a step of playing changes here. */
const Position = memo(function Position({ plan, end }: { plan: PlanView | undefined; end: number }) {
  const at = usePlayhead((playhead) => playhead.at);
  const step = plan?.steps[at - 1];
  const position = !plan
    ? "Nothing to play"
    : step
      ? `Step ${at} of ${end - 1}`
      : at === 0
        ? plural(end - 1, "step")
        : "Goal reached";
  const doing =
    plan && at > 0 ? [step?.label, changesAt(plan, at).map(changeText).join(", ")].filter(Boolean).join(": ") : "";
  const ticks = Array.from({ length: end > 0 && end <= MOST_TICKS ? end + 1 : 0 }, (_, index) => (
    <i key={index} data-done={index <= at} style={{ left: `${(100 * index) / end}%` }} />
  ));
  return (
    <>
      <Track
        marks={
          <>
            <span style={{ scale: `${end ? at / end : 0} 1` }} />
            {ticks}
          </>
        }
        aria-label="Position in the plan"
        aria-valuetext={position}
        max={end}
        value={at}
        disabled={!plan}
        onChange={(event) => moving(() => seek(event.target.valueAsNumber))()}
      />
      <span className="position" role="status" data-playhead={at}>
        {position}
      </span>
      <span className="doing mono muted clip" title={doing}>
        {doing}
      </span>
    </>
  );
});
