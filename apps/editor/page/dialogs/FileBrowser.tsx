import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ask, start } from "../api";
import { Icon } from "../Icon";
import { attempt, causeOf } from "../messages";
import { uploadWithinLimit } from "../opening";
import { folderOf, inFolder } from "../paths";
import type { Entry } from "../types";
import { showDialog } from "./Dialog";

const mostShown = 1000;
const natural = new Intl.Collator(undefined, { numeric: true });

/** Walks the folders that the user opened. */
export function FileBrowser(props: {
  folder: string;
  filter?: string;
  onFolder: (folder: string) => void;
  onFile: (name: string) => void;
}): JSX.Element {
  const { folder, filter = "", onFolder, onFile } = props;
  const [entries, setEntries] = useState<Entry[] | string>([]);
  useEffect(() => {
    ask("list", { folder }).then(
      (list) =>
        setEntries(
          list.sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || natural.compare(a.name, b.name)),
        ),
      (error: unknown) => setEntries(causeOf(error)),
    );
  }, [folder]);
  const matches =
    typeof entries === "string"
      ? []
      : entries.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  return (
    <>
      <select aria-label="Folder" value={folder} onChange={(event) => onFolder(event.currentTarget.value)}>
        {[...new Set([...start.folders, folder])].map((each) => (
          <option key={each} value={each}>
            {each}
          </option>
        ))}
      </select>
      <div class="list">
        {!start.folders.includes(folder) && (
          <button type="button" onClick={() => onFolder(folderOf(folder))}>
            <Icon name="folder" /> ..
          </button>
        )}
        {matches.slice(0, mostShown).map(({ name, isFolder }) => (
          <button
            type="button"
            key={name}
            onClick={() => (isFolder ? onFolder(inFolder(folder, name)) : onFile(name))}
          >
            <Icon name={isFolder ? "folder" : "file"} /> {name}
          </button>
        ))}
        {matches.length > mostShown && <p>{matches.length - mostShown} more are not shown.</p>}
        {typeof entries === "string" && <p class="error">{entries}</p>}
      </div>
    </>
  );
}

function Chooser({ answer }: { answer: (path: string) => void }): JSX.Element {
  const [folder, setFolder] = useState(start.folders[0]);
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
        <label class="button">
          From elsewhere…
          <input
            type="file"
            class="unseen"
            onChange={({ currentTarget }) => {
              const file = currentTarget.files?.[0];
              if (file) attempt(async () => answer(await uploadWithinLimit(file)));
            }}
          />
        </label>
      </footer>
    </>
  );
}

export function chooseFile(title: string): Promise<string | null> {
  return showDialog<string>(title, (answer) => <Chooser answer={answer} />);
}
