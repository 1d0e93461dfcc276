// The user's work, with its history. It is kept in the browser, so that a reload loses nothing.

import { computed, effect, signal } from "@preact/signals";
import { start, token } from "./api";
import type { Game, Look, Source } from "./types";

export interface Work {
  source: Source;
  look: Look;
  /** The file or built-in look that it started from. */
  name: string;
  game: (Game & { imported: Look }) | null;
  /** The look as it came with an image. While it is unchanged, the next image brings its own. */
  imagesLook: string | null;
}

interface History {
  past: Work[];
  now: Work;
  future: Work[];
  /** The look as it was last opened or saved. */
  saved: string;
}

const mostUndos = 200;
const sameGestureMs = 700;

function firstHistory(): History {
  const kept: { token: string; history: History } | null = JSON.parse(
    localStorage.getItem("tonemill") ?? "null",
  );
  if (kept?.token === token) return kept.history;
  const { source, look, name, game, bringsLook } = start.work;
  return {
    past: [],
    now: {
      source,
      look,
      name,
      game: game && { ...game, imported: look },
      imagesLook: bringsLook ? JSON.stringify(look) : null,
    },
    future: [],
    saved: JSON.stringify(look),
  };
}

export const history = signal(firstHistory());
export const work = computed(() => history.value.now);
export const isUnsaved = computed(() => JSON.stringify(work.value.look) !== history.value.saved);

effect(() => {
  const kept = { token, history: { ...history.value, past: history.value.past.slice(-10), future: [] } };
  localStorage.setItem("tonemill", JSON.stringify(kept));
});

let last = { gesture: "", at: 0 };

/** Changes that follow each other quickly under one `gesture` are undone together. */
export function edit(change: (draft: Work) => void, gesture = ""): void {
  const { past, now, saved } = history.peek();
  const next: Work = JSON.parse(JSON.stringify(now)); // Unlike structuredClone, this parts a look from its import.
  change(next);
  if (JSON.stringify(next) === JSON.stringify(now)) return;
  const goesOn = gesture !== "" && gesture === last.gesture && performance.now() - last.at < sameGestureMs;
  last = { gesture, at: performance.now() };
  history.value = { past: goesOn ? past : [...past, now].slice(-mostUndos), now: next, future: [], saved };
}

export function undo(): void {
  const { past, now, future, saved } = history.peek();
  const before = past.at(-1);
  last.gesture = "";
  if (before) history.value = { past: past.slice(0, -1), now: before, future: [now, ...future], saved };
}

export function redo(): void {
  const { past, now, future, saved } = history.peek();
  last.gesture = "";
  if (future[0]) history.value = { past: [...past, now], now: future[0], future: future.slice(1), saved };
}

export function markSaved(look: Look, name: string): void {
  history.value = { ...history.peek(), now: { ...work.peek(), name }, saved: JSON.stringify(look) };
}
