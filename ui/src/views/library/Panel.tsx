// Beneath the text: its problems, its tests, the uses of a name, and the plan that it gives.

import { Check, CircleAlert, FlaskConical, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useShallow } from "zustand/shallow";
import { runCommand } from "../../app/commands";
import { showView } from "../../app/registry";
import type { Stretch } from "../../bindings";
import { Badge, Button, List, Tabs, Prose } from "../../components";
import { useSession } from "../../session";
import { applyFix, reveal } from "./editing";
import { type PanelTab, useEditing } from "./state";

export function Panel() {
  const { panel, pddl, mistakes, tests } = useEditing(
    useShallow(({ panel, pddl, mistakes, tests }) => ({ panel, pddl, mistakes, tests })),
  );
  const steps = useSession((session) => session.plan?.view.steps.length);
  const failing = tests.filter(({ failures }) => failures.length > 0).length;
  const errors = mistakes.some(({ severity }) => severity === "error");
  const titled = (title: string, badge: ReactNode) => (
    <>
      {title}
      {badge}
    </>
  );
  const tabs: { id: PanelTab; title: ReactNode }[] = [
    {
      id: "problems",
      title: titled("Problems", mistakes.length > 0 && <Badge tone={errors ? "bad" : "warn"}>{mistakes.length}</Badge>),
    },
    {
      id: "tests",
      title: titled(
        "Tests",
        tests.length > 0 && (
          <Badge tone={failing ? "bad" : "good"}>{failing ? `${failing} failing` : `${tests.length} passing`}</Badge>
        ),
      ),
    },
    { id: "plan", title: titled("Steps", steps !== undefined && <Badge>{steps}</Badge>) },
    { id: "uses", title: "Uses" },
  ];
  const Shown = { problems: Problems, tests: Tests, uses: Uses, plan: Steps }[panel];
  return (
    <section className="fill" aria-label="Results" data-panel={panel}>
      <div className="bar tabbed">
        <Tabs
          label="Results"
          tabs={tabs.filter(({ id }) => id !== "tests" || !pddl)}
          value={panel}
          onChange={(panel) => useEditing.setState({ panel })}
        />
        <span className="grow" />
        {!pddl && (
          <Button kind="quiet" icon={FlaskConical} onClick={() => runCommand("plan.keep")}>
            Keep this plan as a test
          </Button>
        )}
      </div>
      <Shown />
    </section>
  );
}

function Where({ at }: { at: Stretch }) {
  const name = useEditing(({ files }) => (files.length > 1 ? files.find(({ path }) => path === at.file)?.name : ""));
  return <span className="where muted">{name ? `${name}:${at.line}` : `line ${at.line}`}</span>;
}

const signs = {
  error: <CircleAlert className="toned" data-tone="bad" role="img" aria-label="error" />,
  warning: <TriangleAlert className="toned" data-tone="warn" role="img" aria-label="warning" />,
};

export function Problems() {
  const mistakes = useEditing((editing) => editing.mistakes);
  const revision = useEditing((editing) => editing.revision);
  return (
    <ul className="scroll results" aria-label="Problems" tabIndex={0} data-checked={revision}>
      {mistakes.length === 0 && <li className="muted">No problems.</li>}
      {mistakes.slice(0, MOST_LISTED).map((mistake, index) => {
        const { at, severity, message, help, fix } = mistake;
        return (
          <li key={index} data-severity={severity}>
            {signs[severity]}
            <button type="button" className="grow" onClick={() => reveal(at)}>
              <Prose>{message}</Prose>{" "}
              {help && (
                <span className="muted">
                  — <Prose>{help}</Prose>
                </span>
              )}
            </button>
            {fix && (
              <button type="button" className="link fix clip" onClick={() => applyFix(mistake)}>
                Fix: <Prose>{fix[0]}</Prose>
              </button>
            )}
            <Where at={at} />
          </li>
        );
      })}
      {mistakes.length > MOST_LISTED && (
        <li className="muted">And {mistakes.length - MOST_LISTED} more, marked in the text.</li>
      )}
    </ul>
  );
}

const MOST_LISTED = 100;

function Tests() {
  const { tests, tested, revision, mistakes } = useEditing();
  const broken = mistakes.some(({ severity }) => severity === "error");
  const failingFirst = tests.toSorted((a, b) => Math.sign(b.failures.length) - Math.sign(a.failures.length));
  return (
    <ul className="scroll results" aria-label="Tests" tabIndex={0} aria-busy={tested !== revision}>
      {broken && <li className="muted">The tests run again once the errors are fixed.</li>}
      {tests.length === 0 && !broken && <li className="muted">No tests yet. They run as you type.</li>}
      {failingFirst.map(({ name, failures, at }, index) => {
        const passed = failures.length === 0;
        const Icon = passed ? Check : X;
        return (
          <li key={index} data-test={passed ? "passed" : "failed"}>
            <Icon
              className="toned"
              data-tone={passed ? "good" : "bad"}
              role="img"
              aria-label={passed ? "passed" : "failed"}
            />
            <button type="button" className="grow" onClick={() => reveal(at)}>
              {name} {!passed && <span className="muted">— {failures.join("; ")}</span>}
            </button>
            <Where at={at} />
          </li>
        );
      })}
    </ul>
  );
}

function Uses() {
  const uses = useEditing((editing) => editing.uses);
  const [selected, setSelected] = useState<number | null>(null);
  if (!uses?.length)
    return (
      <p className="muted pad">
        Put the cursor on a name and press <kbd>Shift+F12</kbd> to list its uses.
      </p>
    );
  const row = (index: number) => {
    const use = uses[index];
    return (
      use && (
        <>
          <code className="grow clip" onClick={() => reveal(use.at)}>
            {use.text}
          </code>
          <Where at={use.at} />
        </>
      )
    );
  };
  const open = (index: number) => uses[index] && reveal(uses[index].at);
  return <List label="Uses" count={uses.length} row={row} selected={selected} onSelect={setSelected} onOpen={open} />;
}

function Steps() {
  const steps = useSession((session) => session.plan?.view.steps);
  const problem = useSession((session) => session.outcome?.problem);
  if (steps?.length) {
    const row = (index: number) => (
      <>
        <span className="muted step-number">{index + 1}</span>
        <code className="grow clip">{steps[index]?.label}</code>
      </>
    );
    return <List label="Steps of the plan" count={steps.length} row={row} rowHeight={22} />;
  }
  return (
    <p className="muted pad">
      {steps ? "The goal is met already. " : `There is no plan${problem ? `: ${problem}` : ""}. `}
      <button type="button" className="link" onClick={() => showView("plan")}>
        Show the Plan view
      </button>
    </p>
  );
}
