// The pictures of the film strip, and which of them are selected.

import { computed, signal } from "@preact/signals";
import { ask, newestOnly } from "./api";
import { attempt } from "./messages";
import { nameOf, natural } from "./paths";
import type { StripPicture } from "./protocol";
import { move, work } from "./work";

export const pictures = signal<StripPicture[]>([]);
const chosen = signal<ReadonlySet<string>>(new Set());

export const indexInStrip = computed(() => pictures.value.findIndex(({ path }) => path === work.value.path));
export const inHand = computed(() => pictures.value[indexInStrip.value]);

/** The picture in hand is always one of them. */
export const selection = computed(() =>
  pictures.value.map(({ path }) => path).filter((path) => chosen.value.has(path) || path === work.value.path),
);

/** Those of the sequence that the picture in hand is in. */
export const frames = computed(() => {
  const sequence = inHand.value?.sequence;
  return sequence ? pictures.value.filter((each) => each.sequence === sequence) : [];
});

export function listPictures(list: StripPicture[]): void {
  const before = (a: StripPicture, b: StripPicture): number =>
    a.sequence !== "" && a.sequence === b.sequence
      ? (a.frame ?? 0) - (b.frame ?? 0)
      : natural.compare(nameOf(a.sequence || a.path), nameOf(b.sequence || b.path));
  pictures.value = list.sort(before);
}

export function select(paths: Iterable<string>): void {
  chosen.value = new Set(paths);
}

/** Where each picture gets its own look, the program finds it. One that it cannot read is shown with its fault. */
const goToNewest = newestOnly(async (path: string) => {
  const asked = work.peek();
  const opened = asked.followsFile
    ? await ask("open", { work: asked, paths: [path], staysInFolder: true }).catch(() => null)
    : null;
  if (work.peek().look !== asked.look) return goTo(path);
  move(opened?.work ?? { path, atSeconds: null });
});

export function goTo(path: string): void {
  attempt(() => goToNewest(path));
}

export function step(by: number, extendsSelection = false): void {
  const next = pictures.value[Math.min(Math.max(indexInStrip.value + by, 0), pictures.value.length - 1)];
  if (!next) return;
  select(extendsSelection ? selection.value : []);
  goTo(next.path);
}
