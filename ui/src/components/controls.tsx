// The small building blocks of every view.

import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useMemo } from "react";
import type { Tone } from "../bindings";

interface ButtonProps extends ComponentProps<"button"> {
  kind?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
}

export function Button({ kind = "plain", icon: Icon, className = "", children, ...rest }: ButtonProps) {
  // An icon is most of the work of rendering a button.
  const icon = useMemo(() => Icon && <Icon aria-hidden />, [Icon]);
  return (
    <button type="button" className={`button ${kind} ${className}`} {...rest}>
      {icon}
      {children}
    </button>
  );
}

/** A button that shows only its icon. `label` is its name and its tooltip. */
export function IconButton({ label, keys, ...rest }: ButtonProps & { icon: LucideIcon; label: string; keys?: string }) {
  return (
    <Button kind="quiet" className="icon" aria-label={label} title={keys ? `${label} (${keys})` : label} {...rest} />
  );
}

export function Badge({ tone = "plain", ...rest }: ComponentProps<"span"> & { tone?: Tone }) {
  return <span className="badge" data-tone={tone} {...rest} />;
}

const noticeIcons: Partial<Record<Tone, LucideIcon>> = { bad: CircleAlert, warn: TriangleAlert, good: CircleCheck };

interface NoticeProps {
  tone?: Tone;
  /** Edge to edge, at the top of a pane. */
  banner?: boolean;
  icon?: LucideIcon;
  actions?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "plain", banner, icon, actions, children }: NoticeProps) {
  const Icon = icon ?? noticeIcons[tone] ?? Info;
  return (
    <div className={banner ? "notice banner" : "notice"} data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
      <Icon aria-hidden />
      <div className="grow">{typeof children === "string" ? <Prose>{children}</Prose> : children}</div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** A message from Rust, with what it puts between backticks set as code. */
export function Prose({ children }: { children: string }) {
  return children.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

/** What a pane shows when it has nothing to show: why, and what to do next. */
export function Empty({ icon: Icon, title, children }: { icon?: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      {Icon && <Icon aria-hidden />}
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** A column with a title bar. */
export function Pane({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <section className="fill" aria-label={title}>
      <div className="bar">
        <h2 className="caption grow clip">{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** One titled block of an inspector. */
export function Section({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <div className="section">
      <div className="row">
        <h3 className="caption grow">{title}</h3>
        {actions}
      </div>
      {children}
    </div>
  );
}

/** A label around one input, with its error or hint beneath. */
export function Field(props: { label: string; hint?: string; error?: string | null; children: ReactNode }) {
  return (
    <label className="field">
      <span>{props.label}</span>
      {props.children}
      {props.error ? (
        <small className="toned" data-tone="bad" role="alert">
          <Prose>{props.error}</Prose>
        </small>
      ) : (
        props.hint && <small className="muted">{props.hint}</small>
      )}
    </label>
  );
}

interface FilterProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** A field that narrows a list. Escape empties it. */
export function Filter({ label, value, onChange, onKeyDown, ...rest }: FilterProps) {
  return (
    <input
      className="filter"
      aria-label={label}
      placeholder="Filter"
      spellCheck={false}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => (event.key === "Escape" ? onChange("") : onKeyDown?.(event))}
      {...rest}
    />
  );
}

export function Spinner({ label = "Working" }: { label?: string }) {
  return <span className="spinner" role="progressbar" aria-label={label} />;
}

interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly { id: Id; title: ReactNode }[];
  value: Id;
  onChange: (id: Id) => void;
}

export function Tabs<Id extends string>({ label, tabs, value, onChange }: TabsProps<Id>) {
  function onKeyDown(event: KeyboardEvent, index: number) {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move) return;
    event.preventDefault();
    const next = (index + move + tabs.length) % tabs.length;
    onChange(tabs[next]?.id ?? value);
    (event.currentTarget.parentElement?.children[next] as HTMLElement).focus();
  }
  return (
    <div className="tabs" role="tablist" aria-label={label}>
      {tabs.map((tab, index) => (
        <button
          key={tab.id}
          type="button"
          role="tab"
          data-tab={tab.id}
          aria-selected={tab.id === value}
          tabIndex={tab.id === value ? 0 : -1}
          onClick={() => onChange(tab.id)}
          onKeyDown={(event) => onKeyDown(event, index)}
        >
          {tab.title}
        </button>
      ))}
    </div>
  );
}
