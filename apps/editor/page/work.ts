// The user's work, with its history. The program keeps the work, and this tab the history.

import { computed, effect, signal } from "@preact/signals";
import { dequal } from "dequal/lite";
import { addressOf, ask, newestOnly, start, token } from "./api";
import { attempt, tell } from "./messages";
import type { Document, Work } from "./protocol";

interface History {
  past: Work[];
  now: Work;
  future: Work[];
}

const mostUndos = 200;
const mostUndosOverReload = 10;
const sameGestureMs = 700;
const keepMs = 200;

/** What the program last had from this tab, or this tab from the program. */
let kept = { revision: start.document.revision, work: start.document.work };

/** After a reload the tab's own is the newer, unless another tab has changed the work meanwhile. */
function firstHistory(): History {
  const own: { token: string; revision: number; history: History } | null = JSON.parse(
    sessionStorage.getItem("tonemill") ?? "null",
  );
  if (own?.token !== token) return { past: [], now: kept.work, future: [] };
  if (own.revision === kept.revision) return own.history;
  const isTheSame = dequal(own.history.now.look, kept.work.look);
  return {
    past: isTheSame ? own.history.past : [...own.history.past, own.history.now],
    now: kept.work,
    future: [],
  };
}

export const history = signal(firstHistory());
export const work = computed(() => history.value.now);

/** Another tab's. What this one had is a step back. */
function adopt({ revision, work: newer }: Document): void {
  const { past, now } = history.peek();
  if (dequal(now, newer)) {
    kept = { revision, work: now };
    return;
  }
  if (now !== kept.work) tell("Another tab has changed the work. Undo brings back what this one had.");
  kept = { revision, work: newer };
  history.value = { past: [...past, now].slice(-mostUndos), now: newer, future: [] };
}

const synchronise = newestOnly(async (programsRevision: number | null) => {
  const now = work.peek();
  if (now !== kept.work) {
    const { revision, newer } = await ask("keep", { revision: kept.revision, work: now });
    if (newer) adopt({ revision, work: newer });
    else kept = { revision, work: now };
  } else if (programsRevision !== null && programsRevision > kept.revision) {
    const document = await ask("document", {});
    if (work.peek() === now) adopt(document);
  }
});

export function followRevision(revision: number): void {
  if (revision > kept.revision || work.peek() !== kept.work) attempt(() => synchronise(revision));
}

let isKeepDue = false;
effect(() => {
  if (work.value === kept.work || isKeepDue) return;
  isKeepDue = true;
  setTimeout(() => {
    isKeepDue = false;
    attempt(() => synchronise(null));
  }, keepMs);
});

addEventListener("pagehide", () => {
  const { past, now } = history.peek();
  if (now !== kept.work)
    navigator.sendBeacon(addressOf("keep"), JSON.stringify({ revision: kept.revision, work: now }));
  const own = {
    token,
    revision: kept.revision,
    history: { past: past.slice(-mostUndosOverReload), now, future: [] },
  };
  sessionStorage.setItem("tonemill", JSON.stringify(own));
});

let last = { gesture: "", at: 0 };

/** Changes that follow each other quickly under one `gesture` are undone together. */
export function replaceWork(next: Work, gesture = ""): void {
  const { past, now } = history.peek();
  if (dequal(next, now)) return;
  const goesOn = gesture !== "" && gesture === last.gesture && performance.now() - last.at < sameGestureMs;
  last = { gesture, at: performance.now() };
  history.value = { past: goesOn ? past : [...past, now].slice(-mostUndos), now: next, future: [] };
}

export function edit(change: (draft: Work) => void, gesture = ""): void {
  const now = work.peek();
  const next = structuredClone(now);
  change(next);
  if (!dequal(next.look, now.look)) next.isSaved = false;
  replaceWork(next, gesture);
}

/** To another picture or frame, which is nothing to undo. */
export function move(changes: Partial<Work>): void {
  history.value = { ...history.peek(), now: { ...work.peek(), ...changes } };
}

export function undo(): void {
  const { past, now, future } = history.peek();
  const before = past.at(-1);
  last.gesture = "";
  if (before) history.value = { past: past.slice(0, -1), now: before, future: [now, ...future] };
}

export function redo(): void {
  const { past, now, future } = history.peek();
  last.gesture = "";
  if (future[0]) history.value = { past: [...past, now], now: future[0], future: future.slice(1) };
}

export function markSaved(path: string): void {
  const { past, now, future } = history.peek();
  const unsaved = (each: Work): Work => ({ ...each, isSaved: false });
  const origin =
    path.toLowerCase().endsWith(".toml") && /\.(gparam|dcx|xml|conf)$/i.test(now.origin) ? now.origin : path;
  history.value = {
    past: past.map(unsaved),
    now: { ...now, origin, isSaved: true },
    future: future.map(unsaved),
  };
}
