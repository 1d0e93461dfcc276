// Which part of the picture is on the screen, and how it is shown.

import { computed, type Signal, signal } from "@preact/signals";
import type { Pair } from "./api";
import type { ViewRequest } from "./protocol";

/** Both in device pixels. */
export const frameSize = signal<Pair>([0, 0]);
export const pictureSize = signal<Pair>([0, 0]);

/** Null to fit. The centre is in shares of the picture. */
export const chosenView = signal<{ zoom: number; centre: Pair } | null>(null);

export const showsStops = signal(false);
export const showsClipping = signal(false);
export const showsScopes = signal(false);
export const isCropping = signal(false);
/** The look to compare with is shown beside the picture. */
export const isBeside = signal(false);
/** How far an HDR picture is darkened, to show what lies above the screen's white. */
export const darkerStops = signal(0);
export const hasHdrScreen = signal(false);
const hdrScreen = matchMedia("(dynamic-range: high)");
hasHdrScreen.value = hdrScreen.matches;
hdrScreen.addEventListener("change", ({ matches }) => {
  hasHdrScreen.value = matches;
});
/** Set while the next click on the picture is to pick a colour. It gets shares of the picture. */
export const picking = signal<{ label: string; take: (across: number, down: number) => void } | null>(null);
/** Where the look to compare with ends, as a share of the frame. */
export const wipe = signal<number | null>(null);
export const probed = signal<{ pixel: Pair; isPinned: boolean } | null>(null);

export const clamp = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);

export const fitZoom = computed(() =>
  Math.min(frameSize.value[0] / pictureSize.value[0], frameSize.value[1] / pictureSize.value[1]),
);

/** Device pixels for each of the picture's. */
export const zoom = computed(() => chosenView.value?.zoom ?? fitZoom.value);

/** Where the picture's corner lies in the frame: on a whole pixel, so that 1:1 is exact. */
export const corner = computed((): Pair => {
  const along = (axis: 0 | 1) =>
    Math.round(
      frameSize.value[axis] / 2 -
        (chosenView.value?.centre[axis] ?? 0.5) * pictureSize.value[axis] * zoom.value,
    );
  return [along(0), along(1)];
});

export const visibleRegion = computed((): ViewRequest["region"] => {
  const share = (axis: 0 | 1, at: number) =>
    clamp((at - corner.value[axis]) / (pictureSize.value[axis] * zoom.value), 0, 1);
  return chosenView.value
    ? [share(0, 0), share(1, 0), share(0, frameSize.value[0]), share(1, frameSize.value[1])]
    : [0, 0, 1, 1];
});

/** The place in the picture, in its pixels, under a place in the frame. */
export function pictureAt([x, y]: Pair): Pair {
  return [(x - corner.value[0]) / zoom.value, (y - corner.value[1]) / zoom.value];
}

const middle = (): Pair => [frameSize.value[0] / 2, frameSize.value[1] / 2];

/** Puts a place in the picture under a place in the frame. */
export function pin(place: Pair, under: Pair, newZoom = zoom.value): void {
  const along = (axis: 0 | 1) =>
    clamp((place[axis] + (middle()[axis] - under[axis]) / newZoom) / pictureSize.value[axis], 0, 1);
  chosenView.value = { zoom: newZoom, centre: [along(0), along(1)] };
}

export function zoomTo(wanted: number, around = middle()): void {
  pin(pictureAt(around), around, clamp(wanted, Math.min(fitZoom.value / 2, 1), Math.max(64, fitZoom.value)));
}

export function panBy(across: number, down: number): void {
  pin(pictureAt([middle()[0] + across, middle()[1] + down]), middle());
}

/** For a box that is given in device pixels from the picture's corner. */
export function placed(left: number, top: number, width: number, height: number): Record<string, string> {
  const css = (devicePixels: number): string => `${devicePixels / devicePixelRatio}px`;
  return {
    left: css(corner.value[0] + left),
    top: css(corner.value[1] + top),
    width: css(width),
    height: css(height),
  };
}

export function fit(): void {
  chosenView.value = null;
}

export function toggle(flag: Signal<boolean>): void {
  flag.value = !flag.value;
}

export function toggleWipe(): void {
  isBeside.value = false;
  wipe.value = wipe.value === null ? 0.5 : null;
}

export function toggleBeside(): void {
  wipe.value = null;
  toggle(isBeside);
}

/** Pins the pixel in the middle of the frame, or lets go of the one that is pinned. */
export function toggleProbe(): void {
  const [x, y] = pictureAt(middle());
  probed.value = probed.value?.isPinned ? null : { pixel: [Math.floor(x), Math.floor(y)], isPinned: true };
}
