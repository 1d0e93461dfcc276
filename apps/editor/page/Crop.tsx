// The crop, set on the picture.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { ownName, setForPicture, settingsOf } from "./settings";
import { clamp, isCropping, pictureSize, placed, zoom } from "./viewport";

type Box = [left: number, top: number, right: number, bottom: number];

const shapes: Record<string, number> = {
  Free: 0,
  "1:1": 1,
  "4:3": 4 / 3,
  "3:2": 3 / 2,
  "16:9": 16 / 9,
  "21:9": 21 / 9,
  "4:5": 4 / 5,
  "9:16": 9 / 16,
};
const shape = signal("Free");
const handles = ["nw", "n", "ne", "e", "se", "s", "sw", "w"];
const leastPixels = 8;

function currentBox(): Box {
  const [width, height] = pictureSize.value;
  const [, across, down, left, top] = (
    /^(\d+)x(\d+)(?:\+(\d+)\+(\d+))?$/i.exec(String(settingsOf(ownName()).values.crop)) ?? []
  ).map(Number);
  if (!across || !down) return [0, 0, width, height];
  const [x, y] = Number.isNaN(left) ? [(width - across) >> 1, (height - down) >> 1] : [left ?? 0, top ?? 0];
  return [x, y, x + across, y + down];
}

function setBox(box: Box): void {
  const [left = 0, top = 0, right = 0, bottom = 0] = box.map(Math.round);
  const isWhole = right - left === pictureSize.value[0] && bottom - top === pictureSize.value[1];
  setForPicture(ownName(), "crop", isWhole ? undefined : `${right - left}x${bottom - top}+${left}+${top}`);
}

/** The largest of the chosen shape within a box. The sides that `handle` does not move stay. */
function shaped([left, top, right, bottom]: Box, handle: string): Box {
  const ratio = shapes[shape.value];
  if (!ratio) return [left, top, right, bottom];
  const [wholeWidth, wholeHeight] = pictureSize.value;
  let width = Math.min(right - left, (bottom - top) * ratio);
  if (handle.length === 1)
    width = Math.min(
      /[ew]/.test(handle) ? right - left : (bottom - top) * ratio,
      wholeWidth,
      wholeHeight * ratio,
    );
  const start = (low: number, high: number, size: number, [toLow, toHigh]: string, limit: number): number => {
    if (handle.includes(toLow ?? "")) return clamp(high - size, 0, limit - size);
    return clamp(handle.includes(toHigh ?? "") ? low : (low + high - size) / 2, 0, limit - size);
  };
  const [x, y] = [
    start(left, right, width, "we", wholeWidth),
    start(top, bottom, width / ratio, "ns", wholeHeight),
  ];
  return [x, y, x + width, y + width / ratio];
}

/** With no handle, the whole box moves. */
function dragged([left, top, right, bottom]: Box, handle: string, across: number, down: number): Box {
  const [width, height] = pictureSize.value;
  if (handle === "") {
    const [x, y] = [
      Math.round(clamp(across, -left, width - right)),
      Math.round(clamp(down, -top, height - bottom)),
    ];
    return [left + x, top + y, right + x, bottom + y];
  }
  return shaped(
    [
      handle.includes("w") ? clamp(left + across, 0, right - leastPixels) : left,
      handle.includes("n") ? clamp(top + down, 0, bottom - leastPixels) : top,
      handle.includes("e") ? clamp(right + across, left + leastPixels, width) : right,
      handle.includes("s") ? clamp(bottom + down, top + leastPixels, height) : bottom,
    ],
    handle,
  );
}

export function CropBox(): JSX.Element {
  const grab = useRef<{ box: Box; handle: string; x: number; y: number } | null>(null);
  const box = currentBox();
  const [left, top, right, bottom] = box.map((side) => side * zoom.value) as Box;
  return (
    <div
      class="crop"
      role="application"
      aria-label="Crop box"
      title="Drag it, or use the arrow keys. With Shift they change its size."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move it.
      tabIndex={0}
      ref={(element) => {
        if (element && !element.dataset.hasBeenFocused) {
          element.dataset.hasBeenFocused = "yes";
          element.focus();
        }
      }}
      style={placed(left, top, right - left, bottom - top)}
      onPointerDown={(event) => {
        event.stopPropagation();
        event.currentTarget.setPointerCapture(event.pointerId);
        grab.current = {
          box,
          handle: (event.target as HTMLElement).dataset.handle ?? "",
          x: event.clientX,
          y: event.clientY,
        };
      }}
      onPointerMove={({ clientX, clientY }) => {
        const held = grab.current;
        const scale = devicePixelRatio / zoom.value;
        if (held)
          setBox(dragged(held.box, held.handle, (clientX - held.x) * scale, (clientY - held.y) * scale));
      }}
      onLostPointerCapture={() => {
        grab.current = null;
      }}
      onKeyDown={(event) => {
        const [across, down] =
          { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
        const pace = Math.ceil(pictureSize.value[0] / 100);
        if (event.key === "Enter") isCropping.value = false;
        if (across === undefined || down === undefined) return;
        setBox(dragged(box, event.shiftKey ? (across ? "e" : "s") : "", pace * across, pace * down));
      }}
    >
      {handles.map((handle) => (
        <span key={handle} data-handle={handle} />
      ))}
    </div>
  );
}

export function CropBar(): JSX.Element {
  const [left, top, right, bottom] = currentBox();
  const choose = (name: string): void => {
    shape.value = name;
    setBox(shaped(currentBox(), ""));
  };
  return (
    <>
      <select
        class="shape"
        aria-label="Shape"
        value={shape.value}
        onChange={({ currentTarget }) => choose(currentTarget.value)}
      >
        {Object.keys(shapes).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <output class="notes">
        {right - left} × {bottom - top}
      </output>
      <button type="button" onClick={() => setBox([0, 0, ...pictureSize.value])}>
        No crop
      </button>
      <button
        type="button"
        class="primary"
        title="Enter"
        onClick={() => {
          isCropping.value = false;
        }}
      >
        Done
      </button>
    </>
  );
}
