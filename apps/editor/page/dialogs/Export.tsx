import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask, start } from "../api";
import { causeOf, tell } from "../messages";
import { folderOf, inFolder, nameOf, stemOf } from "../paths";
import type { Output } from "../types";
import { markSaved, work } from "../work";
import { showDialog } from "./Dialog";
import { FileBrowser } from "./FileBrowser";

interface Format {
  label: string;
  extension: string;
  output: Output;
}

const lookFormats: Format[] = [
  { label: "Tonemill look", extension: ".toml", output: { kind: "look" } },
  { label: "Corona settings", extension: ".conf", output: { kind: "look" } },
];

const exportFormats: Format[] = [
  ...["png", "jpg", "tif", "avif", "exr"].map(
    (name): Format => ({
      label: `Picture: ${name.toUpperCase()}`,
      extension: `.${name}`,
      output: { kind: "picture" },
    }),
  ),
  ...Object.entries(start.targets).map(
    ([target, extension]): Format => ({
      label: `LUT: ${target}`,
      extension,
      output: { kind: "lut", target },
    }),
  ),
  ...start.languages.map(
    (language): Format => ({
      label: `Shader: ${language}`,
      extension: language === "reshade" ? ".fx" : `.${language}`,
      output: { kind: "shader", language },
    }),
  ),
];

function WriteForm(props: {
  formats: Format[];
  path: string;
  verb: string;
  done: (lines: string[]) => void;
}): JSX.Element {
  const [picked, setPicked] = useState(props.formats[0] as Format);
  const [folder, setFolder] = useState(folderOf(props.path));
  const [name, setName] = useState(nameOf(props.path));
  const [taken, setTaken] = useState({ path: "", why: "" });
  const [status, setStatus] = useState({ isBusy: false, error: "" });
  const named = [picked, ...props.formats].find(({ extension }) => name.toLowerCase().endsWith(extension));
  const format = named ?? picked;
  const path = inFolder(folder, named ? name : name + format.extension);

  const write = async (event: Event): Promise<void> => {
    event.preventDefault();
    setStatus({ isBusy: true, error: "" });
    const { source, look } = work.value;
    try {
      const { inTheWay, notes = [] } = await ask("write", {
        source,
        look,
        path,
        replace: taken.path === path,
        ...format.output,
      });
      setStatus({ isBusy: false, error: "" });
      if (inTheWay) return setTaken({ path, why: inTheWay });
      if (format.extension === ".toml") markSaved(look, path);
      props.done([`Wrote ${path}`, ...notes.slice(format.output.kind === "picture" ? 1 : 0)]);
    } catch (error) {
      setStatus({ isBusy: false, error: causeOf(error) });
    }
  };

  return (
    <form onSubmit={write}>
      <FileBrowser folder={folder} onFolder={setFolder} onFile={setName} />
      <label class="row">
        Format
        <select
          value={format.label}
          onChange={(event) => {
            const chosen = props.formats[event.currentTarget.selectedIndex] ?? format;
            setPicked(chosen);
            setName((named ? stemOf(name) : name) + chosen.extension);
          }}
        >
          {props.formats.map(({ label }) => (
            <option key={label}>{label}</option>
          ))}
        </select>
      </label>
      <label class="row">
        Name
        <input autofocus required value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </label>
      <footer>
        <p class="error" role="alert">
          {status.error || (taken.path === path && taken.why)}
        </p>
        <button type="submit" class="primary" disabled={status.isBusy}>
          {taken.path === path ? "Replace" : props.verb}
        </button>
      </footer>
    </form>
  );
}

async function showWriteForm(title: string, verb: string, formats: Format[], path: string): Promise<void> {
  const lines = await showDialog<string[]>(title, (done) => (
    <WriteForm formats={formats} path={path} verb={verb} done={done} />
  ));
  if (lines) tell(...lines);
}

const isOpened = (path: string): boolean =>
  start.folders.some((folder) => path.startsWith(inFolder(folder, "")));

function besideImage(ending: string): string {
  const { path } = work.value.source;
  return inFolder(isOpened(path) ? folderOf(path) : start.folders[0], stemOf(path) + ending);
}

export function saveLook(): Promise<void> {
  const { name } = work.value;
  return showWriteForm(
    "Save the look",
    "Save",
    lookFormats,
    name.endsWith(".toml") && isOpened(name) ? name : besideImage(".toml"),
  );
}

export function exportSomething(): Promise<void> {
  return showWriteForm(
    "Export",
    "Export",
    exportFormats,
    besideImage(work.value.source.path.endsWith(".png") ? "-graded.png" : ".png"),
  );
}

export async function copyCommand(): Promise<void> {
  const command = await ask("command", work.value);
  const heading = await navigator.clipboard.writeText(command).then(
    () => "Copied to the clipboard:",
    () => "Copy this:",
  );
  tell(heading, command);
}
