import { computed, effect, signal } from "@preact/signals";
import { type JSX, render } from "preact";
import { start } from "./api";
import { addStage, Develop, toggleTab } from "./Develop";
import { exportSomething } from "./dialogs/Export";
import { chooseFile } from "./dialogs/FileBrowser";
import { copyCommand, saveLook } from "./dialogs/Save";
import { FilmStrip } from "./FilmStrip";
import { IconButton } from "./Icon";
import { attempt, message, report } from "./messages";
import { drop, open, restore } from "./opening";
import { nameOf } from "./paths";
import { detail, startPipeline } from "./pipeline";
import { togglePlaying } from "./playback";
import { Message } from "./Remarks";
import { ScopeRow } from "./ScopeRow";
import { Sidebar } from "./Sidebar";
import { ago, StartPage } from "./StartPage";
import { step } from "./strip";
import { Viewer } from "./Viewer";
import { togglePinned } from "./ViewerBar";
import * as viewport from "./viewport";
import { history, redo, undo, work } from "./work";

const { toggle, zoom, zoomTo } = viewport;
const offer = signal(start.offer);

async function chooseAndOpen(): Promise<void> {
  const path = await chooseFile(
    "Open a picture, a folder, a look, a LUT or another program's settings",
    true,
  );
  if (path) open([path]);
}

function probeByKeys(): void {
  viewport.toggleProbe();
  document.querySelector<HTMLElement>(".frame")?.focus();
}

/** It never dismisses a message, which may hold the result of an export. */
function leaveTool(): void {
  viewport.isCropping.value = false;
  viewport.picking.value = null;
}

const shortcuts: Record<string, () => unknown> = {
  "ctrl+z": undo,
  "ctrl+shift+z": redo,
  "ctrl+y": redo,
  "ctrl+o": chooseAndOpen,
  "ctrl+s": saveLook,
  "ctrl+e": exportSomething,
  a: addStage,
  t: toggleTab,
  f: viewport.fit,
  "1": () => zoomTo(1),
  "+": () => zoomTo(2 * zoom.value),
  "=": () => zoomTo(2 * zoom.value),
  "-": () => zoomTo(zoom.value / 2),
  w: viewport.toggleWipe,
  b: viewport.toggleBeside,
  k: togglePinned,
  p: probeByKeys,
  r: () => toggle(viewport.isCropping),
  s: () => toggle(viewport.showsStops),
  c: () => toggle(viewport.showsClipping),
  h: () => toggle(viewport.showsScopes),
  ",": () => step(-1),
  ".": () => step(1),
  " ": togglePlaying,
  escape: leaveTool,
};

function onKey(event: KeyboardEvent): void {
  const hasCtrl = event.ctrlKey || event.metaKey;
  const action =
    shortcuts[`${hasCtrl ? `ctrl+${event.shiftKey ? "shift+" : ""}` : ""}${event.key.toLowerCase()}`];
  const target = event.target as HTMLElement;
  const isTyping = target.matches("input:not([type]), select");
  const isPressing = event.key === " " && target.matches("button, [type=checkbox], [type=color]");
  if (
    !action ||
    !work.value.path ||
    event.altKey ||
    isPressing ||
    (isTyping && !hasCtrl) ||
    document.querySelector("dialog")
  )
    return;
  event.preventDefault();
  if (isTyping) target.blur();
  attempt(async () => action());
}

function Title(): JSX.Element {
  const { path, name, isSaved } = work.value;
  return (
    <p title={path}>
      {nameOf(path)}{" "}
      <small>
        {name}
        {!isSaved && ", not saved"}
      </small>
    </p>
  );
}

function TopBar(): JSX.Element {
  const { past, future } = history.value;
  return (
    <header class="top">
      <h1>Tonemill</h1>
      <button type="button" title="Ctrl+O, or drop files" onClick={() => attempt(chooseAndOpen)}>
        Open
      </button>
      <IconButton icon="undo" label="Undo" onClick={undo} disabled={past.length === 0} />
      <IconButton icon="redo" label="Redo" onClick={redo} disabled={future.length === 0} />
      <Title />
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

function Offer(): JSX.Element | null {
  if (!offer.value) return null;
  const { id, ageSeconds } = offer.value;
  const close = (): void => {
    offer.value = null;
  };
  return (
    <div class="offer" role="status">
      You have unsaved work on these pictures, from {ago(ageSeconds)}.
      <button
        type="button"
        class="primary"
        onClick={() => {
          restore(id);
          close();
        }}
      >
        Restore it
      </button>
      <IconButton icon="close" label="Not now" onClick={close} />
    </div>
  );
}

function Scopes(): JSX.Element | null {
  return viewport.showsScopes.value ? <ScopeRow /> : null;
}

const hasPicture = computed(() => work.value.path !== "");

function App(): JSX.Element {
  if (!hasPicture.value)
    return (
      <>
        <StartPage />
        <Message />
      </>
    );
  return (
    <>
      <TopBar />
      <Sidebar />
      <main>
        <Offer />
        <div class="stage">
          <Viewer />
          <Message />
        </div>
        <Scopes />
        <FilmStrip />
      </main>
      <Develop />
    </>
  );
}

addEventListener("keydown", onKey);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer) drop(event.dataTransfer);
});
effect(() => {
  document.title = hasPicture.value ? `${nameOf(work.value.path)} – Tonemill` : "Tonemill";
});
effect(() => {
  if (detail.value && !detail.value.peakNits) viewport.darkerStops.value = 0;
});
render(<App />, document.body);
startPipeline();
if (start.unopened.length > 0 && !hasPicture.value)
  message.value = { remarks: start.remarks, isError: true, paths: start.unopened };
else report(start.remarks, [work.value.origin]);
