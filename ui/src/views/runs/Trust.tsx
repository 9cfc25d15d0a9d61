// Shows a library's commands, and asks whether they may run.

import { commands, type TrustReview } from "../../bindings";
import { attempt, Badge, Button, Dialog, plural, showDialog, toast } from "../../components";
import { CommandLine } from "./parts";

function Review({ review, done }: { review: TrustReview; done: (trusted: boolean) => void }) {
  const { trusted, digest, library } = review;
  const someTrusted = review.commands.some((command) => command.trusted);
  const revoke = () => void attempt(commands.revokeTrust()).then(() => done(false));
  return (
    <Dialog
      wide
      title={trusted ? "These commands are trusted" : "Trust these commands?"}
      submit={trusted ? undefined : "Trust"}
      onSubmit={() => commands.grantTrust(digest).then(() => done(true))}
      onClose={() => done(trusted)}
      actions={
        someTrusted && (
          <Button kind="danger" onClick={revoke}>
            Stop trusting
          </Button>
        )
      }
    >
      <p>
        <code>{library}</code> has {plural(review.commands.length, "command")}. Once trusted, they run with all of your
        rights, until one of them changes.
      </p>
      <ul className="stack">
        {review.commands.map((command, index) => (
          <li key={index} className="stack">
            <div className="row wrap">
              <span className="muted">{command.role}</span>
              <code>{command.name}</code>
              {command.approval && <Badge>after approval</Badge>}
              {someTrusted && !command.trusted && <Badge tone="warn">new or changed</Badge>}
            </div>
            <CommandLine line={command.line} />
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

function ask(review: TrustReview): Promise<boolean> {
  return new Promise((resolve) =>
    showDialog((close) => (
      <Review
        review={review}
        done={(trusted) => {
          resolve(trusted);
          close();
        }}
      />
    )),
  );
}

/** Asks unless the commands are trusted already, and says whether they are now. */
export async function ensureTrust(): Promise<boolean> {
  const review = await commands.reviewTrust();
  return review.trusted || ask(review);
}

export async function reviewTrust() {
  const review = await commands.reviewTrust();
  if (review.commands.length === 0) toast("The library has no commands.", "plain");
  else await ask(review);
}

export async function readSensors() {
  if (!(await ensureTrust())) return;
  const { values, failures } = await commands.readSensors();
  if (failures.length > 0) toast(failures.join("\n"), "bad");
  else toast(values.length > 0 ? `Read ${plural(values.length, "sensor")}.` : "The library has no sensors.");
}
