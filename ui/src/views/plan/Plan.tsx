// The Plan view: the world on the left, the plan in the middle, an inspector on the right, and the transport below.

import { useCallback, useEffect } from "react";
import { useCommands } from "../../app/commands";
import { planTabs, showPlanTab, Slot, useNavigation } from "../../app/registry";
import type { DrawnNode } from "../../bindings";
import { Graph, Split, Tabs } from "../../components";
import { BEAT, lead, select, usePlayhead, useSession } from "../../session";
import { World } from "../world/World";
import { Banners } from "../explain/Banners";
import { Inspector } from "./Inspector";
import { NoPlan } from "../explain/NoPlan";
import "./plan.css";
import { revealOrigin } from "./parts";
import { Replanned } from "./Replanned";
import { Transport } from "./Transport";

/** These tabs draw the plan, so without one they all say why. */
const drawsPlan = ["graph", "list", "calendar"];

export function Plan() {
  const hasPlan = useSession((session) => session.plan !== null);
  const dated = useSession((session) => session.plan?.view.dated ?? false);
  const wanted = useNavigation((navigation) => navigation.planTab);
  const tabs = planTabs.filter(({ id }) => id !== "calendar" || dated);
  const tab = tabs.find(({ id }) => id === wanted) ?? tabs[0];
  useCommands(
    tabs.map(({ id, title }) => ({ id: `plan.tab.${id}`, title: `Plan: ${title}`, run: () => showPlanTab(id) })),
  );
  if (!tab) return null;
  return (
    <>
      <Split name="the world" side="left" size={300}>
        <World />
        <Split name="the inspector" side="right" size={290}>
          <section className="fill" aria-label="Plan">
            <div className="bar plan-tabs">
              <Tabs label="Ways to see the plan" tabs={tabs} value={tab.id} onChange={showPlanTab} />
              <span className="grow" />
              <Slot name="plan.actions" />
            </div>
            <Banners />
            {hasPlan || !drawsPlan.includes(tab.id) ? <tab.component /> : <NoPlan />}
          </section>
          <Inspector />
        </Split>
      </Split>
      <Replanned />
      <Transport />
    </>
  );
}

export function PlanGraph() {
  const plan = useSession((session) => session.plan);
  const speed = usePlayhead((playhead) => playhead.speed);
  const selected = usePlayhead((playhead) => playhead.selected);
  const nodes = plan?.drawing.nodes;
  const stateOf = useCallback(
    (_: DrawnNode, index: number) => {
      // The steps come first, in order, and the goal is last.
      const at = lead.getState();
      return index + 1 < at || at === nodes?.length ? "done" : index + 1 === at ? "active" : undefined;
    },
    [nodes],
  );
  // The benchmark reads the time of the launch from this mark.
  useEffect(() => void requestAnimationFrame(() => performance.mark("plan drawn")), []);
  if (!plan) return null;
  const open = (node: DrawnNode) => revealOrigin(plan.view.steps[Number(node.mark) - 1]?.origin);
  return (
    <div className="fill" style={{ "--beat": `${BEAT / speed}ms` } as React.CSSProperties}>
      <Graph
        name="plan"
        drawing={plan.drawing}
        selected={selected}
        stateOf={stateOf}
        follow={() => selected ?? nodes?.[lead.getState() - 1]?.id}
        watch={lead.subscribe}
        onSelect={(node) => select(node?.id ?? null)}
        onOpen={open}
      />
    </div>
  );
}
