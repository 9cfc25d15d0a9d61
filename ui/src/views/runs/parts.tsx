// Small pieces that several parts of the Runs view show.

import { memo } from "react";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { MomentKind, RunStatus } from "../../bindings";
import { Badge, Button } from "../../components";
import "./runs.css";
import { kinds, statuses } from "./words";

export function Status({ status }: { status: RunStatus }) {
  const [tone, Icon] = statuses[status];
  return (
    <Badge tone={tone}>
      <Icon aria-hidden />
      {status}
    </Badge>
  );
}

export const KindIcon = memo(function KindIcon({ kind }: { kind: MomentKind }) {
  const { tone, icon: Icon } = kinds[kind];
  return <Icon className="toned" data-tone={tone} aria-hidden />;
});

export function CommandLine({ line }: { line: string }) {
  return (
    <pre className="command-line" tabIndex={0}>
      {line}
    </pre>
  );
}

interface ChoiceProps {
  type?: "checkbox" | "radio";
  name?: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
  hint?: string;
  children: ReactNode;
}

export function Choice({ type = "checkbox", onChange, hint, children, ...rest }: ChoiceProps) {
  return (
    <label className="run-choice">
      <input type={type} {...rest} onChange={(event) => onChange(event.target.checked)} />
      <span>
        {children} {hint && <small className="muted">{hint}</small>}
      </span>
    </label>
  );
}

/** One field for each effect. */
export function Effects({
  label,
  effects,
  onChange,
}: {
  label: string;
  effects: string[];
  onChange: (all: string[]) => void;
}) {
  return (
    <div className="field" role="group" aria-label={label}>
      <span>{label}</span>
      {effects.map((effect, index) => (
        <input
          key={index}
          className="mono"
          aria-label={`Effect ${index + 1}`}
          spellCheck={false}
          autoFocus={index > 0}
          value={effect}
          onChange={(event) => onChange(effects.with(index, event.target.value))}
        />
      ))}
      <div className="row">
        <small className="muted grow">
          Such as <code>fuel = 3</code> or <code>not engine_ok</code>
        </small>
        <Button kind="quiet" icon={Plus} onClick={() => onChange([...effects, ""])}>
          Another
        </Button>
      </div>
    </div>
  );
}

export const filled = (texts: string[]) => texts.map((text) => text.trim()).filter(Boolean);
