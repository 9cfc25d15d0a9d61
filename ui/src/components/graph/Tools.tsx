// The buttons and commands that zoom a graph and export it.

import { Download, Maximize, Minus, Plus } from "lucide-react";
import { memo } from "react";
import { useCommands } from "../../app/commands";
import { commands, type Drawing, type GraphFormat } from "../../bindings";
import { Button, IconButton } from "../controls";
import { Dialog, saveAs, showDialog } from "../Dialog";
import { attempt, toast } from "../toasts";
import type { Camera } from "./camera";

export const Tools = memo(function Tools({
  name,
  drawing,
  camera,
}: {
  name: string;
  drawing: Drawing;
  camera: Camera;
}) {
  const { bounds } = drawing;
  const fit = () => camera.fit(bounds);
  useCommands([
    { id: `${name}.fit`, title: `Fit the ${name} graph in view`, run: fit },
    { id: `${name}.svg`, title: `Export the ${name} graph as SVG…`, run: () => save(name, drawing, "svg") },
    { id: `${name}.mermaid`, title: `Export the ${name} graph as Mermaid…`, run: () => save(name, drawing, "mermaid") },
  ]);
  return (
    <div className="graph-tools">
      <IconButton icon={Minus} label="Zoom out" keys="-" tabIndex={-1} onClick={() => camera.zoomBy(0.8, bounds)} />
      <IconButton icon={Plus} label="Zoom in" keys="+" tabIndex={-1} onClick={() => camera.zoomBy(1.25, bounds)} />
      <IconButton icon={Maximize} label="Fit" keys="0" tabIndex={-1} onClick={fit} />
      <IconButton icon={Download} label="Export the graph" onClick={() => chooseFormat(name, drawing)} />
    </div>
  );
});

function save(name: string, drawing: Drawing, format: GraphFormat) {
  return saveAs("Export the graph", `${name}.${format === "svg" ? "svg" : "mmd"}`, async (path) => {
    await commands.exportGraph(drawing, format, path);
    toast(`Saved ${path}`);
  });
}

function chooseFormat(name: string, drawing: Drawing) {
  showDialog((close) => {
    const choose = (format: GraphFormat) => () => {
      close();
      void attempt(save(name, drawing, format));
    };
    return (
      <Dialog title="Export the graph" onClose={close}>
        <div className="row">
          <Button onClick={choose("svg")}>SVG picture</Button>
          <Button onClick={choose("mermaid")}>Mermaid text</Button>
        </div>
      </Dialog>
    );
  });
}
