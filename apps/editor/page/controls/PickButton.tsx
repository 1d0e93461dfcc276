import type { JSX } from "preact";
import { ask } from "../api";
import { attempt } from "../messages";
import { picking } from "../viewport";
import { work } from "../work";

/** Takes the next click on the picture, and gives the colour that the stage `id` gets there. */
export function PickButton(props: {
  id: string;
  label: string;
  onChange: (colour: number[]) => void;
}): JSX.Element {
  const { id, label, onChange } = props;
  const isPicking = picking.value?.label === label;
  const take = (across: number, down: number): void =>
    attempt(async () =>
      onChange(await ask("pick", { source: work.value.source, look: work.value.look, id, across, down })),
    );
  return (
    <button
      type="button"
      class="pick"
      aria-label={`Pick ${label}`}
      aria-pressed={isPicking}
      onClick={() => {
        picking.value = isPicking ? null : { label, take };
      }}
    >
      {isPicking ? "Click something grey or white…" : "Pick from the picture"}
    </button>
  );
}
