// Notes and errors, with a button for each cure.

import type { JSX } from "preact";
import { ask } from "./api";
import { chooseFile } from "./dialogs/FileBrowser";
import { IconButton } from "./Icon";
import { attempt, message, tell } from "./messages";
import { chooseLook, open } from "./opening";
import { folderOf } from "./paths";
import { progress } from "./pipeline";
import type { Cure, Remark } from "./protocol";
import { addStep } from "./steps";
import { work } from "./work";

async function findLut(paths: string[]): Promise<void> {
  const lut = await chooseFile("Find the LUT");
  if (lut) open(paths, { work: { ...work.value, lutFolders: [...work.value.lutFolders, folderOf(lut)] } });
}

export async function chooseGrading(): Promise<void> {
  const path = await chooseFile("Choose the map's grading package");
  if (path) open([path]);
}

/** `paths` are the files that the remark is about. */
function buttonFor({ option, value }: Cure, paths: string[]): [string, () => unknown] {
  const cures: Record<string, [string, () => unknown]> = {
    lut_dir: ["Find the LUT…", () => findLut(paths)],
    skip_missing: ["Leave it out", () => open(paths, { work: { ...work.value, skipsMissing: true } })],
    layer: [`Show ${value}`, () => open(paths, { layer: value })],
    value_id: [`Take ${value}`, () => open(paths, { valueId: Number(value) })],
    grading: ["Choose the grading package…", chooseGrading],
    look: [`Try ${value}`, () => chooseLook(value)],
    exposure: [
      "Expose it automatically",
      () => addStep("auto_exposure", { look_ahead: true, highlights: true }),
    ],
  };
  return cures[option] ?? [option, () => undefined];
}

export function RemarkLine({ remark, paths }: { remark: Remark; paths: string[] }): JSX.Element {
  return (
    <p class="remark">
      <span>{remark.text}</span>
      {remark.cures.map((cure) => {
        const [label, action] = buttonFor(cure, paths);
        return (
          <button type="button" key={label} onClick={() => attempt(async () => action())}>
            {label}
          </button>
        );
      })}
    </p>
  );
}

export function Message(): JSX.Element | null {
  if (progress.value) {
    const { verb, done, total } = progress.value;
    return (
      <div class="message" role="status">
        <span>
          {verb} {done} of {total}
        </span>
        <progress aria-label={verb} value={done} max={total} />
        <button type="button" onClick={() => attempt(() => ask("cancel", {}))}>
          Cancel
        </button>
      </div>
    );
  }
  if (!message.value) return null;
  const { remarks, isError, paths } = message.value;
  return (
    <div class={isError ? "message error" : "message"} role={isError ? "alert" : "log"}>
      <div>
        {remarks.map((remark, i) => (
          <RemarkLine key={i} remark={remark} paths={paths} />
        ))}
      </div>
      <IconButton icon="close" label="Dismiss" onClick={() => tell()} />
    </div>
  );
}
