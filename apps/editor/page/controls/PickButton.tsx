import type { JSX } from "preact";
import { ask } from "../api";
import { attempt } from "../messages";
import { shown } from "../settings";
import { picking } from "../viewport";

/** Takes the next click on the picture, and gives the colour that a stage gets there. `stage` gives its id. */
export function PickButton(props: {
  stage: () => string | Promise<string>;
  label: string;
  onChange: (colour: number[]) => void;
}): JSX.Element {
  const { stage, label, onChange } = props;
  const isPicking = picking.value?.label === label;
  const take = (across: number, down: number): void =>
    attempt(async () => {
      const id = await stage();
      onChange(await ask("pick", { shown: shown.value, id, place: [across, down] }));
    });
  return (
    <button
      type="button"
      class="pick"
      aria-label={`Pick ${label}`}
      aria-pressed={isPicking}
      onClick={() => {
        picking.value = isPicking ? null : { label, take };
        if (!isPicking) document.querySelector<HTMLElement>(".frame")?.focus();
      }}
    >
      {isPicking ? "Click something grey or white…" : "Pick a neutral colour"}
    </button>
  );
}
