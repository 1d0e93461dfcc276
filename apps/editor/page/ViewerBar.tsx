import type { JSX } from "preact";
import { CropBar } from "./Crop";
import { detail } from "./pipeline";
import { RemarkLine } from "./Remarks";
import * as viewport from "./viewport";
import { edit, work } from "./work";

const { chosenView, darkerStops, isBeside, showsClipping, showsScopes, showsStops, toggle, wipe } = viewport;

export function togglePinned(): void {
  edit((draft) => {
    draft.pinned = draft.pinned ? null : structuredClone(draft.look);
  });
  if (work.value.pinned && wipe.value === null) isBeside.value = true;
}

function Facts(): JSX.Element {
  const view = detail.value;
  const advice = view?.remarks.find(({ cures }) => cures.length > 0);
  const notes = view?.remarks.filter((remark) => remark !== advice).map(({ text }) => text) ?? [];
  if (view && view.clippedShare !== null)
    notes.unshift(`${(100 * view.clippedShare).toFixed(1)} % of the pixels are clipped`);
  return (
    <footer class="facts">
      {view?.peakNits && (
        <label title="Darkens the view, to show what lies above this screen's white. The picture itself does not change.">
          Headroom
          <input
            type="range"
            max={view.headroomStops.toFixed(2)}
            step={0.01}
            value={darkerStops.value}
            style={{ "--filled": `${(100 * darkerStops.value) / view.headroomStops}%` }}
            onInput={({ currentTarget }) => {
              darkerStops.value = currentTarget.valueAsNumber;
            }}
          />
          <output>−{darkerStops.value.toFixed(1)} stops</output>
        </label>
      )}
      {advice && <RemarkLine remark={advice} paths={[work.value.path]} />}
      <span class="notes" title={notes.join("\n")}>
        {notes.join(" · ")}
      </span>
      <output aria-label="Zoom">{view && `${Math.round(100 * viewport.zoom.value)} %`}</output>
    </footer>
  );
}

export function ViewerBar(): JSX.Element {
  const switches: [label: string, title: string, isOn: boolean, onClick: () => void][] = [
    ["Fit", "F", chosenView.value === null, viewport.fit],
    ["1:1", "1", chosenView.value?.zoom === 1, () => viewport.zoomTo(1)],
    ["Pin look", "K: keep this look to compare others with", work.value.pinned !== null, togglePinned],
    ["Side by side", "B: beside the pinned look, or no look", isBeside.value, viewport.toggleBeside],
    ["Wipe", "W: against the pinned look, or no look", wipe.value !== null, viewport.toggleWipe],
    [
      "False colour",
      "S: stops from mid grey, before the tone mapper",
      showsStops.value,
      () => toggle(showsStops),
    ],
    ["Clipping", "C", showsClipping.value, () => toggle(showsClipping)],
    ["Scopes", "H", showsScopes.value, () => toggle(showsScopes)],
  ];
  return (
    <>
      <header class="heading">
        {viewport.isCropping.value ? (
          <CropBar />
        ) : (
          switches.map(([label, title, isOn, onClick]) => (
            <button type="button" key={label} title={title} aria-pressed={isOn} onClick={onClick}>
              {label}
            </button>
          ))
        )}
      </header>
      <Facts />
    </>
  );
}
