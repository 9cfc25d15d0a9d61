// The lines above the plan: how typed words were read, what speaks against it, and what steers it.

import { MessageSquareText, SlidersHorizontal, X } from "lucide-react";
import { commands, type WordsReading } from "../../bindings";
import { attempt, Badge, Button, Notice } from "../../components";
import { changeRequest, useSession } from "../../session";
import { RemarkText } from "./Remark";

export function Banners() {
  const reading = useSession((session) => session.outcome?.reading);
  const answer = useSession((session) => session.outcome?.answer);
  const remarks = answer && answer.status !== "refused" ? answer.critique : [];
  return (
    <div className="banners">
      {reading && <Words reading={reading} />}
      {remarks.map((remark, index) => (
        <Notice
          key={index}
          banner
          tone={remark.verdict === "avoid" ? "plain" : remark.verdict === "warn" ? "warn" : "bad"}
        >
          <RemarkText remark={remark} />
        </Notice>
      ))}
      <Steering />
    </div>
  );
}

const roles = { want: "wants", avoid: "avoids", assume: "assumes" };

function Words({ reading: { corrections, understood, ignored } }: { reading: WordsReading }) {
  const assumed = understood.filter(({ role }) => role === "assume").map(({ meaning }) => meaning);
  const keep = (
    <Button
      title="Until then they hold only for these words"
      onClick={() => void attempt(commands.applyEffects(assumed))}
    >
      Keep as facts
    </Button>
  );
  return (
    <Notice banner icon={MessageSquareText} actions={assumed.length > 0 && keep}>
      <div className="reading">
        {corrections.map(({ wrong, right }) => (
          <span key={wrong}>
            <Badge tone="warn">corrected</Badge> <s>{wrong}</s> → {right}
          </span>
        ))}
        {understood.map(({ words, role, meaning }, index) => (
          <span key={index} title={`From “${words}”`}>
            <Badge tone={role === "assume" ? "good" : "accent"}>{roles[role]}</Badge> <code>{meaning}</code>
          </span>
        ))}
        {ignored.length > 0 && (
          <span className="muted">Ignored: {ignored.map((words) => `“${words}”`).join(", ")}</span>
        )}
      </div>
    </Notice>
  );
}

function Steering() {
  const request = useSession((session) => session.world?.request);
  if (!request || request.ban.length + request.force.length === 0) return null;
  const chips = (key: "ban" | "force", verb: string) =>
    request[key].map((step) => (
      <span key={verb + step} className="chip">
        {verb} <code>{step}</code>
        <button
          type="button"
          aria-label={`Lift: ${verb} ${step}`}
          onClick={() => void changeRequest({ [key]: request[key].filter((other) => other !== step) })}
        >
          <X aria-hidden />
        </button>
      </span>
    ));
  return (
    <Notice banner icon={SlidersHorizontal}>
      <div className="row wrap">
        {chips("ban", "banned")}
        {chips("force", "forced")}
      </div>
    </Notice>
  );
}
