import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ask } from "./api";
import { Chooser } from "./dialogs/FileBrowser";
import { attempt, tell } from "./messages";
import { open, restore } from "./opening";
import { nameOf } from "./paths";
import type { RecentWork } from "./protocol";

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export function ago(seconds: number): string {
  if (seconds < 90) return "a moment ago";
  if (seconds < 5400) return relative.format(-Math.round(seconds / 60), "minute");
  return seconds < 86400
    ? relative.format(-Math.round(seconds / 3600), "hour")
    : relative.format(-Math.round(seconds / 86400), "day");
}

async function openExample(): Promise<void> {
  tell("Rendering the example…");
  open([await ask("example", {})]);
}

export function StartPage(): JSX.Element {
  const [recent, setRecent] = useState<RecentWork[]>([]);
  useEffect(() => attempt(async () => setRecent(await ask("recent", {}))), []);
  return (
    <div class="start">
      <section aria-label="Recent">
        <h1>Tonemill</h1>
        <p>Open a render, a screenshot, a clip or a whole folder, or drop it anywhere on this page.</p>
        <button type="button" onClick={() => attempt(openExample)}>
          Try the example scene
        </button>
        {recent.length > 0 && <h2>Recent</h2>}
        <div class="list recent">
          {recent.map(({ id, folder, path, isSaved, ageSeconds }) => (
            <button type="button" key={id} title={folder} onClick={() => restore(id)}>
              <b>{nameOf(path)}</b> {!isSaved && <span class="approximate">unsaved changes</span>}
              <small>
                {ago(ageSeconds)}, in {folder}
              </small>
            </button>
          ))}
        </div>
      </section>
      <section aria-label="Files">
        <Chooser takesFolder answer={(path) => open([path])} />
      </section>
    </div>
  );
}
