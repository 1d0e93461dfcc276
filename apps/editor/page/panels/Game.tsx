// For the look of Sekiro or Elden Ring.

import type { JSX } from "preact";
import { ask } from "../api";
import { Slider } from "../controls/Slider";
import { attempt } from "../messages";
import { nameOf } from "../paths";
import { inherited, picture } from "../pipeline";
import type { StepData } from "../protocol";
import { chooseGrading } from "../Remarks";
import { setValue } from "../settings";
import { edit, work } from "../work";

async function takeAsScreenshot(isScreenshot: boolean): Promise<void> {
  if (!isScreenshot) return edit(({ look }) => setValue(look.input, "screenshot", undefined));
  const look = await ask("change", { look: work.value.look, isScreenshot });
  edit((draft) => Object.assign(draft, { look }));
}

export function GamePanel({ grade }: { grade: StepData }): JSX.Element {
  const { values } = work.value.look.input;
  const hour = values.hour ?? inherited.value["input.hour"];
  const strips = grade.settings.values.file;
  return (
    <section class="panel" aria-label="Game">
      <h2>Game</h2>
      {hour !== undefined && (
        <div class="row">
          Hour
          <Slider
            label="Hour"
            value={hour as number}
            legal={[0, 24]}
            range={[0, 24]}
            onChange={(next = 12) =>
              edit(({ look }) => setValue(look.input, "hour", next, picture.value?.frame), "hour")
            }
          />
        </div>
      )}
      <div class="row">
        Grading
        <button
          type="button"
          class="file"
          aria-label="Grading package"
          onClick={() => attempt(chooseGrading)}
        >
          {strips ? nameOf(String(strips)) : "Choose…"}
        </button>
      </div>
      <label
        class="row"
        title="The picture is the game's own. Its values are undone first, so that only your changes show."
      >
        Screenshot
        <input
          type="checkbox"
          checked={values.screenshot === true}
          onChange={({ currentTarget }) => attempt(() => takeAsScreenshot(currentTarget.checked))}
        />
      </label>
    </section>
  );
}
