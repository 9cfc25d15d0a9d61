// The frame: the Start view, or the top bar over the views of an open workspace.

import { Command, House } from "lucide-react";
import { Activity, Component, type ReactNode, useState } from "react";
import { Button, Dialogs, Empty, IconButton, messageOf, Tabs, Toasts } from "../components";
import { useSession } from "../session";
import { Start, Unopened } from "../views/start/Start";
import { runCommand } from "./commands";
import { GoalBar } from "./GoalBar";
import { showView, Slot, useNavigation, views } from "./registry";
import { LibraryProblem, Verdict } from "./status";

export function App() {
  const opened = useSession((session) => (session.world ? session.opened : null));
  return (
    <>
      <Boundary key={opened}>{opened === null ? <Start /> : <Workspace />}</Boundary>
      <Unopened />
      <Dialogs />
      <Toasts />
    </>
  );
}

function Title() {
  const library = useSession((session) => session.library);
  return (
    <h1 className="clip" title={library?.path}>
      {library?.name}
    </h1>
  );
}

function Workspace() {
  const current = useNavigation((navigation) => navigation.view);
  const [visited, setVisited] = useState<string[]>([]);
  if (!visited.includes(current)) setVisited([...visited, current]);
  const tabs = views.map(({ id, title, badge: Badge }) => ({
    id,
    title: (
      <>
        {title}
        {Badge && <Badge />}
      </>
    ),
  }));
  return (
    <div className="frame">
      <header className="top">
        <IconButton
          icon={House}
          label="Close, and go to Start"
          keys="Ctrl+W"
          onClick={() => runCommand("file.close")}
        />
        <Title />
        <Tabs label="Views" tabs={tabs} value={current} onChange={showView} />
        <GoalBar />
        <Verdict />
        <Slot name="toolbar" />
        <IconButton icon={Command} label="Show all commands" keys="Ctrl+K" onClick={() => runCommand("palette")} />
      </header>
      <main className="fill">
        <LibraryProblem />
        {views
          .filter(({ id }) => visited.includes(id))
          .map(({ id, component: View }) => (
            <Activity key={id} mode={id === current ? "visible" : "hidden"}>
              <div className="fill" data-view={id}>
                <Boundary>
                  <View />
                </Boundary>
              </div>
            </Activity>
          ))}
      </main>
    </div>
  );
}

/** Keeps a fault in one view from blanking the window. */
class Boundary extends Component<{ children: ReactNode }, { fault: string | null }> {
  state = { fault: null };

  static getDerivedStateFromError(thrown: unknown) {
    return { fault: messageOf(thrown) };
  }

  render() {
    if (this.state.fault === null) return this.props.children;
    return (
      <Empty title="This view stopped because of a fault in Telos">
        <p data-fault>{this.state.fault}</p>
        <Button onClick={() => this.setState({ fault: null })}>Try again</Button>
      </Empty>
    );
  }
}
