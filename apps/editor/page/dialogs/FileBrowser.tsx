import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ask, start } from "../api";
import { Icon } from "../Icon";
import { attempt, remarkOn } from "../messages";
import { pathsOf } from "../opening";
import { folderOf, inFolder, nameOf, natural } from "../paths";
import type { Entry } from "../protocol";
import { work } from "../work";
import { showDialog } from "./Dialog";

const mostShown = 1000;

const isInReach = (folder: string): boolean =>
  start.places.some((place) => inFolder(folder, "").startsWith(inFolder(place, "")));

/** That of the picture in hand, unless it is only a copy of what was dropped. */
export function usualFolder(): string {
  const folder = folderOf(work.value.path);
  return work.value.path && isInReach(folder) && !/[/\\]dropped[/\\][0-9a-f]{32}$/.test(folder)
    ? folder
    : (start.places[0] ?? "");
}

/** The arrow keys move among a list's buttons. */
function moveFocus(event: JSX.TargetedKeyboardEvent<HTMLElement>): void {
  const button = event.target as HTMLElement;
  const next = { ArrowDown: button.nextElementSibling, ArrowUp: button.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  (next as HTMLElement).focus();
}

/** Walks the folders that are in reach. */
export function FileBrowser(props: {
  folder: string;
  filter?: string;
  onFolder: (folder: string) => void;
  onFile: (name: string) => void;
}): JSX.Element {
  const { folder, filter = "", onFolder, onFile } = props;
  const [entries, setEntries] = useState<Entry[] | string>([]);
  useEffect(() => {
    let isCurrent = true;
    ask("list", { name: folder }).then(
      (list) =>
        isCurrent &&
        setEntries(
          list.sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || natural.compare(a.name, b.name)),
        ),
      (error: unknown) => isCurrent && setEntries(remarkOn(error).text),
    );
    return () => {
      isCurrent = false;
    };
  }, [folder]);
  const matches =
    typeof entries === "string"
      ? []
      : entries.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  const above = folderOf(folder);
  return (
    <div class="browser">
      <input
        aria-label="Folder"
        spellcheck={false}
        value={folder}
        onChange={({ currentTarget }) => onFolder(currentTarget.value.trim().replace(/^"(.*)"$/, "$1"))}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          event.currentTarget.dispatchEvent(new Event("change"));
        }}
      />
      <nav class="list" aria-label="Places" onKeyDown={moveFocus}>
        {start.places.map((place) => (
          <button
            type="button"
            key={place}
            title={place}
            aria-current={place === folder}
            onClick={() => onFolder(place)}
          >
            {nameOf(place) || place}
          </button>
        ))}
      </nav>
      <nav class="list" aria-label="Files" onKeyDown={moveFocus}>
        {above !== folder && isInReach(above) && (
          <button type="button" onClick={() => onFolder(above)}>
            <Icon name="folder" /> ..
          </button>
        )}
        {matches.slice(0, mostShown).map(({ name, isFolder, isImage }) => (
          <button
            type="button"
            key={name}
            onClick={() => (isFolder ? onFolder(inFolder(folder, name)) : onFile(name))}
          >
            <Icon name={isFolder ? "folder" : isImage ? "picture" : "file"} /> {name}
          </button>
        ))}
        {matches.length > mostShown && <p>{matches.length - mostShown} more are not shown.</p>}
        {typeof entries === "string" && <p class="error">{entries}</p>}
      </nav>
    </div>
  );
}

export function Chooser({
  answer,
  takesFolder,
}: {
  answer: (path: string) => void;
  takesFolder?: boolean;
}): JSX.Element {
  const [folder, setFolder] = useState(usualFolder);
  const [filter, setFilter] = useState("");
  const enter = (next: string): void => {
    setFolder(next);
    setFilter("");
  };
  return (
    <>
      <input
        autofocus
        type="search"
        aria-label="Filter"
        placeholder="Filter"
        value={filter}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <FileBrowser
        folder={folder}
        filter={filter}
        onFolder={enter}
        onFile={(name) => answer(inFolder(folder, name))}
      />
      <footer>
        {!start.reachesAll && (
          <label class="button">
            From elsewhere…
            <input
              type="file"
              class="unseen"
              onChange={({ currentTarget }) => {
                const file = currentTarget.files?.[0];
                if (file) attempt(async () => answer((await pathsOf([file]))[0] ?? ""));
              }}
            />
          </label>
        )}
        {takesFolder && (
          <button type="button" class="primary" onClick={() => answer(folder)}>
            Open this folder
          </button>
        )}
      </footer>
    </>
  );
}

export function chooseFile(title: string, takesFolder = false): Promise<string | null> {
  return showDialog<string>(title, (answer) => <Chooser answer={answer} takesFolder={takesFolder} />);
}
