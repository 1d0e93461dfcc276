import { effect } from "@preact/signals";
import { type JSX, render } from "preact";
import { start } from "./api";
import { chooseStage } from "./dialogs/AddStage";
import { copyCommand, exportSomething, saveLook } from "./dialogs/Export";
import { chooseFile } from "./dialogs/FileBrowser";
import { IconButton } from "./Icon";
import { attempt, message, tell } from "./messages";
import { dropFiles, openFile } from "./opening";
import { nameOf } from "./paths";
import { startPipeline } from "./pipeline";
import { ScopeRow } from "./ScopeRow";
import { Sidebar, stepFrame } from "./Sidebar";
import { Stack } from "./Stack";
import { fit, toggle, toggleWipe, Viewer } from "./Viewer";
import { showsClipping, showsStops, zoom, zoomTo } from "./viewport";
import { history, isUnsaved, redo, undo, work } from "./work";

function open(): void {
  attempt(async () => {
    const path = await chooseFile("Open an image, a look, a LUT or Corona's settings");
    if (path) await openFile(path);
  });
}

const shortcuts: Record<string, () => unknown> = {
  "ctrl+z": undo,
  "ctrl+shift+z": redo,
  "ctrl+y": redo,
  "ctrl+o": open,
  "ctrl+s": saveLook,
  "ctrl+e": exportSomething,
  a: chooseStage,
  f: fit,
  "1": () => zoomTo(1),
  "+": () => zoomTo(2 * zoom.value),
  "=": () => zoomTo(2 * zoom.value),
  "-": () => zoomTo(zoom.value / 2),
  w: toggleWipe,
  s: () => toggle(showsStops),
  c: () => toggle(showsClipping),
  ",": () => stepFrame(-1),
  ".": () => stepFrame(1),
  escape: () => tell(),
};

function onKey(event: KeyboardEvent): void {
  const hasCtrl = event.ctrlKey || event.metaKey;
  const action =
    shortcuts[`${hasCtrl ? `ctrl+${event.shiftKey ? "shift+" : ""}` : ""}${event.key.toLowerCase()}`];
  const isTyping = (event.target as Element).matches("input:not([type]), select");
  if (!action || event.altKey || (isTyping && !hasCtrl) || document.querySelector("dialog")) return;
  event.preventDefault();
  if (isTyping) (event.target as HTMLElement).blur();
  action();
}

function TopBar(): JSX.Element {
  const { past, now, future } = history.value;
  return (
    <header class="top">
      <h1>Tonemill</h1>
      <button type="button" title="Ctrl+O, or drop a file" onClick={open}>
        Open
      </button>
      <IconButton icon="undo" label="Undo" onClick={undo} disabled={past.length === 0} />
      <IconButton icon="redo" label="Redo" onClick={redo} disabled={future.length === 0} />
      <p title={now.source.path}>
        {nameOf(now.source.path)}{" "}
        <small>
          {nameOf(now.name)}
          {isUnsaved.value && ", not saved"}
        </small>
      </p>
      <button type="button" onClick={() => attempt(copyCommand)}>
        Copy command
      </button>
      <button type="button" title="Ctrl+S" onClick={saveLook}>
        Save look
      </button>
      <button type="button" class="primary" title="Ctrl+E" onClick={exportSomething}>
        Export
      </button>
    </header>
  );
}

function Message(): JSX.Element | null {
  if (!message.value) return null;
  return (
    <div
      class={message.value.isError ? "message error" : "message"}
      role={message.value.isError ? "alert" : "log"}
    >
      <div>
        {message.value.lines.map((line, i) => (
          <p key={i}>{line}</p>
        ))}
      </div>
      <IconButton icon="close" label="Dismiss" onClick={() => tell()} />
    </div>
  );
}

addEventListener("keydown", onKey);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const files = [...(event.dataTransfer?.files ?? [])];
  attempt(() => dropFiles(files));
});
effect(() => {
  document.title = `${nameOf(work.value.source.path)} – Tonemill`;
});
render(
  <>
    <TopBar />
    <Sidebar />
    <main>
      <Viewer />
      <ScopeRow />
      <Message />
    </main>
    <Stack />
  </>,
  document.body,
);
startPipeline();
if (!start.hasImage && work.value.source.path === start.work.source.path)
  tell("This is a test card. Drop an image on the page, or choose Open.");
