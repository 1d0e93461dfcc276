// Plays the sequence or the clip in hand, in real time. Frames that cannot be shown in time are left out.

import { computed } from "@preact/signals";
import { ask } from "./api";
import { attempt } from "./messages";
import { detail, isPlaying, picture, pulse, whenIdle } from "./pipeline";
import { frames } from "./strip";
import { move, work } from "./work";

const rate = (): number => picture.value?.framesPerSecond ?? 24;

/** None for a still. */
export const timeline = computed(() => {
  const seconds = picture.value?.clipSeconds;
  if (seconds)
    return {
      count: Math.max(Math.floor(seconds * rate()), 1),
      index: Math.round((work.value.atSeconds ?? 0) * rate()),
    };
  if (frames.value.length === 0) return null;
  return {
    count: frames.value.length,
    index: frames.value.findIndex(({ path }) => path === work.value.path),
  };
});

export function showFrame(index: number): void {
  const frame = frames.value[index];
  move(frame ? { path: frame.path } : { atSeconds: Math.floor((1000 * index) / rate()) / 1000 });
}

let metered = "";

/** The meter's real course through the sequence needs every frame, so it is read first. */
async function meter(): Promise<void> {
  const request = { look: work.value.look, sequence: frames.value[0]?.sequence ?? "" };
  const wish = JSON.stringify([request, frames.value.length]);
  if (!request.sequence || !detail.value?.isMetered || wish === metered) return;
  await ask("adapt", request);
  while ((await pulse()).isRunning) await new Promise((done) => setTimeout(done, 100));
  metered = wish;
}

async function play(): Promise<void> {
  await meter();
  const [first, since, { id }] = [timeline.value?.index ?? 0, performance.now(), work.value];
  while (isPlaying.value && timeline.value && work.value.id === id) {
    const index = (first + Math.floor(((performance.now() - since) / 1000) * rate())) % timeline.value.count;
    if (index !== timeline.value.index) showFrame(index);
    await new Promise(requestAnimationFrame);
    await whenIdle();
  }
}

export function togglePlaying(): void {
  isPlaying.value = !isPlaying.value && timeline.value !== null;
  if (isPlaying.value)
    attempt(() =>
      play().finally(() => {
        isPlaying.value = false;
      }),
    );
}
