import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask } from "../api";
import { report, tell } from "../messages";
import { folderOf, inFolder, nameOf, stemOf } from "../paths";
import type { Remark } from "../protocol";
import { shown } from "../settings";
import { markSaved, work } from "../work";
import { showDialog } from "./Dialog";
import { FileBrowser, usualFolder } from "./FileBrowser";
import { Menu, Text, WriteForm } from "./WriteForm";

function SaveForm({ done }: { done: (remarks: Remark[]) => void }): JSX.Element {
  const { origin, path, look } = work.value;
  const gamesEnding = /\.gparam(\.dcx|\.xml)?$/i.exec(origin)?.[0];
  const isReopened = /\.(toml|conf)$/i.test(origin) && folderOf(origin) === usualFolder();
  const [folder, setFolder] = useState(usualFolder);
  const [name, setName] = useState(isReopened ? nameOf(origin) : `${stemOf(path)}.toml`);
  const [isForTheHour, setForTheHour] = useState(true);
  const formats: [string, string][] = [
    [".toml", "Tonemill look"],
    [".conf", "Corona settings"],
  ];
  if (gamesEnding) formats.push([gamesEnding, "The game's draw parameters"]);
  const format = formats.find(([ending]) => name.toLowerCase().endsWith(ending.toLowerCase()))?.[0];
  const target = inFolder(folder, format ? name : `${name}.toml`);
  const finish = (remarks: Remark[]): void => {
    if (format !== gamesEnding || !format) markSaved(target);
    done(remarks);
  };
  const isGames = format !== undefined && format === gamesEnding;
  return (
    <WriteForm
      verb="Save"
      done={finish}
      write={(replaces) =>
        ask("save", { work: work.value, path: target, isForTheHour: isGames && isForTheHour, replaces })
      }
    >
      <FileBrowser folder={folder} onFolder={setFolder} onFile={setName} />
      <div class="fields">
        <Text isFirst label="Name" value={name} onChange={setName} />
        <Menu
          label="Format"
          value={format ?? ".toml"}
          choices={formats}
          onChange={(ending) =>
            setName(
              ending === gamesEnding
                ? nameOf(origin)
                : format
                  ? name.slice(0, -format.length) + ending
                  : name + ending,
            )
          }
        />
      </div>
      {isGames && (
        <label class="row">
          <input type="checkbox" checked={isForTheHour} onChange={() => setForTheHour(!isForTheHour)} />
          Change only hour {String(look.input.values.hour)}, not the whole day
        </label>
      )}
    </WriteForm>
  );
}

export async function saveLook(): Promise<void> {
  const remarks = await showDialog<Remark[]>("Save the look", (done) => <SaveForm done={done} />);
  if (remarks) report(remarks);
}

export async function copyCommand(): Promise<void> {
  const command = await ask("command", shown.value);
  const heading = await navigator.clipboard.writeText(command).then(
    () => "Copied to the clipboard:",
    () => "Copy this:",
  );
  tell(heading, command);
}
