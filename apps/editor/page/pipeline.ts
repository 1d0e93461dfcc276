// Keeps what is shown up to date with one request in flight. Each job says what it wants now; the first whose wish has
// changed goes next, so whatever was wished in between is never sent.

import { effect, signal } from "@preact/signals";
import { ask, fetchView, start } from "./api";
import { causeOf } from "./messages";
import type { Look, PictureFacts, ProbedStep, ToneCurve, View, ViewRequest } from "./types";
import { fitZoom, frameSize, pictureSize, probed, showsStops, visibleRegion, wipe, zoom } from "./viewport";
import { work } from "./work";

export const picture = signal<PictureFacts | null>(null);
/** What is on the screen; the whole picture, small, for the scopes and behind a pan; and the picture with no look. */
export const detail = signal<(View & { isExact: boolean }) | null>(null);
export const overview = signal<View | null>(null);
export const untouched = signal<View | null>(null);
export const probe = signal<ProbedStep[]>([]);
export const toneCurve = signal<ToneCurve | null>(null);
export const thumbnails = signal<Record<string, View & { stops: number }>>({});
export const sliders = signal<View["sliders"]>({});
export const fileFault = signal("");
export const lookFault = signal("");

const settleMs = 180;
const watchMs = 700;
const thumbnailPixels = 240;
const overviewPixels = 720;

/** Of the file on disk, as last seen twice running, so that one still being written is left alone. */
const stamp = signal("");
/** It rises when a file that a look reads has changed. */
const lookRevision = signal(0);
const isSettled = signal(true);
const isPointerDown = signal(false);

interface Job {
  wish: () => unknown;
  grant: () => Promise<void>;
  granted?: string;
}

function job<Wish>(wish: () => Wish | null, grant: (wish: Wish) => Promise<void>): Job {
  return {
    wish,
    grant: async () => {
      const now = wish();
      if (now) await grant(now);
    },
  };
}

function wanted(changes: Partial<ViewRequest> = {}): (ViewRequest & { stamp: string }) | null {
  if (!picture.value || fileFault.value || frameSize.value[0] === 0) return null;
  const { source, look } = work.value;
  const scale = Math.min(zoom.value, 1);
  return {
    source,
    look,
    scale,
    isDraft: scale < 1,
    inStops: showsStops.value,
    region: visibleRegion.value,
    stamp: `${picture.value.stamp} ${lookRevision.value}`,
    ...changes,
  };
}

const small = (pixels: number): Partial<ViewRequest> => ({
  scale: pixels / Math.max(...(picture.value?.size ?? [1])),
  isDraft: true,
  inStops: false,
  region: [0, 0, 1, 1],
});

const noLook: Look = { description: "", input: { encoding: "own" }, steps: [], output: {} };
const whenSound = <Wish>(wish: Wish): Wish | null => (lookFault.value ? null : wish);
const whenSettled = <Wish>(wish: Wish): Wish | null =>
  isSettled.value && !isPointerDown.value ? wish : null;

async function showDetail(request: ViewRequest): Promise<void> {
  try {
    const view = await fetchView(request);
    if (String(view.full) !== String(pictureSize.value)) pictureSize.value = view.full;
    detail.value = { ...view, isExact: !request.isDraft };
    if (JSON.stringify(view.sliders) !== JSON.stringify(sliders.value)) sliders.value = view.sliders;
    const isWhole = view.pixels.width === view.scaled[0] && view.pixels.height === view.scaled[1];
    if (isWhole && !request.inStops) overview.value = view;
    lookFault.value = "";
  } catch (error) {
    lookFault.value = causeOf(error);
  }
}

const jobs: Job[] = [
  job(
    () => ({ source: work.value.source, stamp: stamp.value }),
    async ({ source }) => {
      try {
        const facts = await ask("picture", { source });
        if (String(facts.size) !== String(picture.value?.size)) pictureSize.value = facts.size;
        picture.value = facts;
        fileFault.value = "";
      } catch (error) {
        fileFault.value = causeOf(error);
      }
    },
  ),
  job(() => wanted(), showDetail),
  job(
    () => (wipe.value === null ? null : wanted({ look: noLook, inStops: false })),
    async (request) => {
      untouched.value = await fetchView(request);
    },
  ),
  job(
    () => (zoom.value > fitZoom.value || showsStops.value ? whenSound(wanted(small(overviewPixels))) : null),
    async (request) => {
      overview.value = await fetchView(request);
    },
  ),
  job(
    () => whenSound({ source: work.value.source, look: work.value.look, revision: lookRevision.value }),
    async (request) => {
      toneCurve.value = await ask("curve", request).catch(() => null);
    },
  ),
  job(() => (zoom.value < 1 ? whenSound(whenSettled(wanted({ isDraft: false }))) : null), showDetail),
  job(
    () => {
      const [pixel, [width, height]] = [probed.value?.pixel, pictureSize.value];
      const request = whenSound(whenSettled(wanted(small(1))));
      return pixel && request
        ? { ...request, across: (pixel[0] + 0.5) / width, down: (pixel[1] + 0.5) / height }
        : null;
    },
    async (request) => {
      probe.value = await ask("probe", request);
    },
  ),
  ...start.looks.map(({ name }) =>
    job(
      () =>
        whenSettled(
          wanted({
            ...small(thumbnailPixels),
            look: { ...noLook, steps: work.value.look.steps.slice(0, 1) },
          }),
        ),
      async (request) => {
        const { look, stops } = await ask("builtIn", {
          look: request.look,
          name,
          startedFrom: work.value.name,
        });
        const view = await fetchView({ ...request, look });
        thumbnails.value = { ...thumbnails.value, [name]: { ...view, stops } };
      },
    ),
  ),
];

let isRunning = false;

async function run(): Promise<void> {
  if (isRunning) return;
  isRunning = true;
  for (let next = nextJob(); next; next = nextJob()) {
    await next.grant().catch(() => undefined); // The main view has told of the same fault.
  }
  isRunning = false;
}

function nextJob(): Job | undefined {
  return jobs.find((each) => {
    const wish = JSON.stringify(each.wish());
    const isNew = wish !== "null" && wish !== each.granted;
    if (isNew) each.granted = wish;
    return isNew;
  });
}

export function startPipeline(): void {
  effect(() => {
    wanted();
    isSettled.value = false;
    const timer = setTimeout(() => {
      isSettled.value = true;
    }, settleMs);
    return () => clearTimeout(timer);
  });
  effect(() => {
    for (const each of jobs) each.wish();
    queueMicrotask(run);
  });
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    addEventListener(
      type,
      () => {
        isPointerDown.value = type === "pointerdown";
      },
      true,
    );
  }
  let seen = "";
  setInterval(async () => {
    if (isRunning) return;
    const now = await ask("stamp", { path: work.value.source.path }).catch(() => seen);
    if (now === seen && (now !== picture.value?.stamp || fileFault.value)) stamp.value = now;
    seen = now;
    lookRevision.value = await ask("lookRevision", {}).catch(() => lookRevision.value);
  }, watchMs);
}
