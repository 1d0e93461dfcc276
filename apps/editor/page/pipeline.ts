// Keeps what is shown up to date with one request in flight. Each job says what it wants now; the first whose wish has
// changed goes next, so whatever was wished in between is never sent.

import { effect, signal } from "@preact/signals";
import { dequal } from "dequal/lite";
import { addressOf, ask, catalogue, fetchHdrView, fetchView, newId, type View } from "./api";
import { remarkOn, report } from "./messages";
import type {
  LookData,
  PictureFacts,
  ProbedStep,
  Progress,
  Remark,
  ToneCurve,
  ViewRequest,
} from "./protocol";
import { narrowed, noSettings, shown } from "./settings";
import { listPictures } from "./strip";
import * as viewport from "./viewport";
import { followRevision, work } from "./work";

const { fitZoom, frameSize, pictureSize, probed, showsStops, visibleRegion, zoom } = viewport;

export const picture = signal<PictureFacts | null>(null);
/** What is on the screen; the whole picture, small, for the scopes and behind a pan; and what it is compared with. */
export const detail = signal<(View & { isExact: boolean }) | null>(null);
export const overview = signal<View | null>(null);
export const compared = signal<View | null>(null);
/** The address of the picture in HDR, while that is what the screen should show. */
export const inHdr = signal("");
export const probe = signal<ProbedStep[]>([]);
export const toneCurve = signal<ToneCurve | null>(null);
/** By a look's name, and by a picture's path. Null if it cannot be shown. */
export const lookThumbnails = signal<Record<string, View | null>>({});
export const thumbnails = signal<Record<string, View | null>>({});
/** The pictures of the film strip that are in sight. */
export const inSight = signal<string[]>([]);
export const sliders = signal<View["sliders"]>({});
export const inherited = signal<View["inherited"]>({});
export const fidelities = signal<View["fidelities"]>({});
export const fileFault = signal<Remark | null>(null);
export const lookFault = signal<Remark | null>(null);
export const progress = signal<Progress | null>(null);
export const isPlaying = signal(false);

const settleMs = 180;
const watchMs = 700;
const overviewPixels = 720;
/** While a slider moves. Drawing more than this costs more than rendering it. */
const mostDraftPixels = 1024 * 576;
const gradeKeys = ["exposure", "temperature", "tint", "neutral"];

/** Of the file on disk, as last seen twice running, so that one still being written is left alone. */
const stamp = signal("");
const folderStamp = signal("");
/** It rises when a file that a look reads has changed. */
const lookRevision = signal(0);
const isSettled = signal(true);
const isPointerDown = signal(false);

interface Job {
  wish: () => unknown;
  grant: () => Promise<void>;
  granted?: string;
  /** Its wish may come again unchanged, once another job has undone its work. */
  forgets?: boolean;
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

/** While the crop is being set, the whole picture shows. */
const withoutKeys = (look: LookData, keys: string[] = []): LookData =>
  narrowed(look, work.value.path, viewport.isCropping.value ? [...keys, "crop"] : keys);

function wanted(changes: Partial<ViewRequest> = {}): (ViewRequest & { stamp: string }) | null {
  if (!work.value.path || !picture.value || fileFault.value || frameSize.value[0] === 0) return null;
  return {
    shown: { ...shown.value, look: withoutKeys(shown.value.look) },
    scale: Math.min(zoom.value, 1),
    isDraft: false,
    inStops: showsStops.value,
    marksClipping: viewport.showsClipping.value && !showsStops.value,
    darkerStops: viewport.darkerStops.value,
    region: visibleRegion.value,
    stamp: `${picture.value.stamp} ${lookRevision.value}`,
    ...changes,
  };
}

function draft(): Partial<ViewRequest> {
  if (zoom.value >= 1) return {};
  const [left, top, right, bottom] = visibleRegion.value;
  const pixels = pictureSize.value[0] * (right - left) * pictureSize.value[1] * (bottom - top);
  return {
    isDraft: true,
    scale: Math.min(zoom.value, Math.floor(32 * Math.sqrt(mostDraftPixels / pixels)) / 32 || 1 / 32),
  };
}

const small = (pixels: number): Partial<ViewRequest> => ({
  scale: pixels / Math.max(...(picture.value?.size ?? [1])),
  isDraft: true,
  inStops: false,
  marksClipping: false,
  region: [0, 0, 1, 1],
});

/** The pinned look, or none, on the picture as it is read now. */
function lookToCompare(): LookData {
  const { pinned, look } = work.value;
  const input = { ...look.input, values: { ...look.input.values, encoding: "own", screenshot: false } };
  const other = pinned ?? { ...look, input, steps: [], output: noSettings() };
  return withoutKeys({ ...other, pictures: look.pictures }, pinned ? [] : gradeKeys);
}

const whenSound = <Wish>(wish: Wish): Wish | null => (lookFault.value ? null : wish);
const whenSettled = <Wish>(wish: Wish): Wish | null =>
  isSettled.value && !isPointerDown.value && !isPlaying.value ? wish : null;

function setIfChanged<Value>(target: { value: Value }, value: Value): void {
  if (!dequal(target.value, value)) target.value = value;
}

async function showDetail(request: ViewRequest): Promise<void> {
  try {
    const view = await fetchView("view", request);
    setIfChanged(pictureSize, view.full);
    URL.revokeObjectURL(inHdr.value);
    inHdr.value = "";
    detail.value = { ...view, isExact: !request.isDraft };
    setIfChanged(sliders, view.sliders);
    setIfChanged(inherited, view.inherited);
    setIfChanged(fidelities, view.fidelities);
    const isWhole = view.pixels.width === view.scaled[0] && view.pixels.height === view.scaled[1];
    if (isWhole && !request.inStops && !request.marksClipping) overview.value = view;
    lookFault.value = null;
  } catch (error) {
    lookFault.value = remarkOn(error);
  }
}

/** What a small picture is made from. */
function thumbnailWish(
  path: string,
  look: string | null,
): Parameters<typeof fetchView<"thumbnail">>[1] & { stamp: string } {
  const now = work.value;
  const own = path === now.path ? picture.value?.stamp : folderStamp.value;
  return {
    work: { ...now, look: narrowed(now.look, path), pinned: null, isSaved: true, atSeconds: null },
    path,
    look,
    stamp: `${own} ${lookRevision.value}`,
  };
}

const thumbnailsGranted = new Map<string, string>();

const jobs: Job[] = [
  job(
    () =>
      work.value.path
        ? {
            ...shown.value,
            look: { ...withoutKeys(shown.value.look, gradeKeys), steps: [] },
            stamp: stamp.value,
            name: work.value.name,
          }
        : null,
    async () => {
      try {
        const facts = await ask("picture", { ...shown.value, look: withoutKeys(shown.value.look) });
        if (String(facts.size) !== String(picture.value?.size)) pictureSize.value = facts.size;
        picture.value = facts;
        fileFault.value = null;
      } catch (error) {
        fileFault.value = remarkOn(error);
      }
    },
  ),
  job(() => wanted(draft()), showDetail),
  job(
    () => (work.value.folder ? { name: work.value.folder, stamp: folderStamp.value } : null),
    async (request) => listPictures(await ask("pictures", request)),
  ),
  job(
    () =>
      viewport.wipe.value === null && !viewport.isBeside.value
        ? null
        : wanted({ shown: { ...shown.value, look: lookToCompare() }, inStops: false, marksClipping: false }),
    async (request) => {
      compared.value = await fetchView("view", request);
    },
  ),
  job(
    () =>
      zoom.value > fitZoom.value || showsStops.value || viewport.showsClipping.value
        ? whenSound(whenSettled(wanted(small(overviewPixels))))
        : null,
    async (request) => {
      overview.value = await fetchView("view", request);
    },
  ),
  {
    ...job(
      () => (zoom.value < 1 && !detail.value?.isExact ? whenSound(whenSettled(wanted())) : null),
      showDetail,
    ),
    forgets: true,
  },
  {
    forgets: true,
    ...job(
      () => {
        const isWanted =
          viewport.hasHdrScreen.value && detail.value?.isExact && detail.value.peakNits && !inHdr.value;
        return isWanted &&
          !showsStops.value &&
          !viewport.showsClipping.value &&
          viewport.darkerStops.value === 0
          ? whenSound(whenSettled(wanted()))
          : null;
      },
      async (request) => {
        inHdr.value = URL.createObjectURL(await fetchHdrView(request));
      },
    ),
  },
  job(
    () => (viewport.showsScopes.value ? whenSound(whenSettled(wanted(small(1)))) : null),
    async (request) => {
      toneCurve.value = await ask("curve", request.shown).catch(() => null);
    },
  ),
  job(
    () => {
      const [pixel, [width, height]] = [probed.value?.pixel, pictureSize.value];
      const request = whenSound(whenSettled(wanted(small(1))));
      return pixel && request
        ? { ...request, place: [(pixel[0] + 0.5) / width, (pixel[1] + 0.5) / height] as [number, number] }
        : null;
    },
    async (request) => {
      probe.value = await ask("probe", request);
    },
  ),
  job(
    () =>
      (whenSettled(true) &&
        inSight.value
          .map((path) => thumbnailWish(path, null))
          .find((wish) => thumbnailsGranted.get(wish.path ?? "") !== keyOf(wish))) ||
      null,
    async (request) => {
      const path = request.path ?? "";
      thumbnailsGranted.set(path, keyOf(request));
      const view = await fetchView("thumbnail", request).catch(() => null);
      const kept = Object.entries(thumbnails.value).slice(-300);
      thumbnails.value = { ...Object.fromEntries(kept), [path]: view };
      for (const known of thumbnailsGranted.keys())
        if (!(known in thumbnails.value)) thumbnailsGranted.delete(known);
    },
  ),
  ...["default", ...catalogue.looks.map(({ name }) => name)].map((name) =>
    job(
      () => whenSettled(true) && wanted() && thumbnailWish(work.value.path, name),
      async (request) => {
        const view = await fetchView("thumbnail", request).catch(() => null);
        lookThumbnails.value = { ...lookThumbnails.value, [name]: view };
      },
    ),
  ),
];

/** Moving to another picture changes no other picture's thumbnail, unless each has its own look. */
function keyOf(wish: ReturnType<typeof thumbnailWish>): string {
  return JSON.stringify([wish.work?.look, wish.work?.followsFile, wish.stamp]);
}

let running: Promise<void> | null = null;

async function run(): Promise<void> {
  for (let next = nextJob(); next; next = nextJob()) {
    await next.grant().catch(() => undefined); // The main view has told of the same fault.
  }
  running = null;
}

function nextJob(): Job | undefined {
  return jobs.find((each) => {
    const wish = JSON.stringify(each.wish());
    const isNew = wish !== "null" && wish !== each.granted;
    if (isNew || (wish === "null" && each.forgets)) each.granted = wish;
    return isNew;
  });
}

export const whenIdle = (): Promise<void> => running ?? Promise.resolve();

const page = newId();
let seenStamp = "";

/** Hears what has changed outside this tab. */
export async function pulse(): Promise<Progress> {
  const { folder, path } = work.value;
  const now = await ask("pulse", { page, folder, path });
  if (now.stamp === seenStamp && (now.stamp !== picture.value?.stamp || fileFault.value))
    stamp.value = now.stamp;
  seenStamp = now.stamp;
  folderStamp.value = now.folderStamp;
  lookRevision.value = now.lookRevision;
  if (progress.value && !now.progress.isRunning && now.progress.remarks.length > 0)
    report(now.progress.remarks);
  progress.value = now.progress.isRunning ? now.progress : null;
  followRevision(now.revision);
  return now.progress;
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
    running ??= Promise.resolve().then(run);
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
  const listen = async (): Promise<void> => {
    await pulse().catch(() => undefined); // Whatever the user does next tells of it.
    setTimeout(listen, progress.value ? watchMs / 5 : watchMs);
  };
  listen();
  addEventListener("focus", () => pulse().catch(() => undefined));
  addEventListener("pagehide", () =>
    navigator.sendBeacon(addressOf("pulse"), JSON.stringify({ page, isLeaving: true })),
  );
}
