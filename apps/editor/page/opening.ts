// Opening and dropping files, whatever they turn out to be.

import { ask, start, upload } from "./api";
import { askWhichGame } from "./dialogs/Dialog";
import { tell } from "./messages";
import { addStep, applyDifference } from "./steps";
import type { Game, OpenedLook } from "./types";
import { chosenView, probed } from "./viewport";
import { edit, isUnsaved, markSaved, type Work, work } from "./work";

export const signed = (stops: number): string => (stops > 0 ? `+${stops}` : `${stops}`);

function takeLook(draft: Work, { look, name, game }: OpenedLook): void {
  Object.assign(draft, { look, name, game: game && { ...game, imported: look } });
}

function openLook(opened: OpenedLook): void {
  edit((draft) => {
    takeLook(draft, opened);
    if (opened.corona.length > 0) Object.assign(draft.source, { corona: opened.corona, lights: null });
  });
  markSaved(opened.look, opened.name);
  tell(...opened.notes);
}

export async function openFile(path: string): Promise<void> {
  const opened = await ask("open", { path });
  tell();
  if (opened.kind === "lut") return addStep("lut", { file: path });
  if (opened.kind === "look") return openLook(opened.work);
  if (opened.kind === "drawParameters") {
    const game = await askWhichGame();
    return game
      ? openLook(await ask("drawParameters", { file: path, game, hour: 12, grading: null }))
      : undefined;
  }
  const { bringsLook, look } = opened.work;
  const hasImagesLook = JSON.stringify(work.value.look) === work.value.imagesLook;
  const takesItsLook = hasImagesLook || (bringsLook && !isUnsaved.value);
  edit((draft) => {
    draft.source = opened.work.source;
    if (!takesItsLook) return;
    takeLook(draft, opened.work);
    draft.imagesLook = bringsLook ? JSON.stringify(look) : null;
  });
  if (takesItsLook) markSaved(opened.work.look, opened.work.name);
  chosenView.value = probed.value = null;
}

export function uploadWithinLimit(file: File): Promise<string> {
  if (file.size > start.maxUploadMib * 2 ** 20) {
    throw new Error(
      `${file.name} is past the limit of ${start.maxUploadMib} MiB for a dropped file. Start the editor on it instead.`,
    );
  }
  return upload(file);
}

export async function dropFiles(files: File[]): Promise<void> {
  for (const file of files) await openFile(await uploadWithinLimit(file));
}

/** The user's own exposure stays. */
export async function useBuiltInLook(name: string): Promise<void> {
  const { look: now, name: startedFrom } = work.value;
  const { look, stops } = await ask("builtIn", { name, look: now, startedFrom });
  edit((draft) => Object.assign(draft, { look, name, game: null, imagesLook: null }));
  if (stops !== 0) tell(`${name} is made for light in other units, so it was given ${signed(stops)} stops.`);
}

let wantedGame: Game | null = null;

/** Imports the draw parameters again. While that is in flight, only the newest wish is kept. */
export async function changeGame(game: Game): Promise<void> {
  const isInFlight = wantedGame !== null;
  wantedGame = game;
  if (isInFlight) return;
  try {
    for (let sent: Game | null = null; sent !== wantedGame; ) {
      sent = wantedGame;
      const { file, hour, grading } = sent;
      const opened = await ask("drawParameters", { file, hour, grading, game: sent.game });
      edit((draft) => {
        if (draft.game) applyDifference(draft.look, draft.game.imported, opened.look);
        draft.game = opened.game && { ...opened.game, imported: opened.look };
      }, "game");
    }
  } finally {
    wantedGame = null;
  }
}
