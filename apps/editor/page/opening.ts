// Opening and dropping files, whatever they turn out to be, and choosing looks.

import { ask, newId, start, upload } from "./api";
import { askWhichGame } from "./dialogs/Dialog";
import { attempt, report } from "./messages";
import { folderOf } from "./paths";
import type { DroppedFile, OpenRequest } from "./protocol";
import { chosenView, isCropping, probed } from "./viewport";
import { replaceWork, work } from "./work";

/** The game that was last named, so that a cure need not ask again. */
let lastGame: string | null = null;

export async function openPaths(paths: string[], options: Partial<OpenRequest> = {}): Promise<void> {
  const request = {
    work: work.value,
    paths,
    game: options.valueId === undefined ? null : lastGame,
    ...options,
  };
  const opened = await ask("open", request);
  if (opened.needsGame) {
    lastGame = await askWhichGame();
    return lastGame ? openPaths(paths, { ...options, game: lastGame }) : undefined;
  }
  if (opened.work.path !== work.value.path) {
    chosenView.value = probed.value = null;
    isCropping.value = false;
  }
  replaceWork(opened.work);
  report(opened.remarks, paths);
}

export function open(paths: string[], options: Partial<OpenRequest> = {}): void {
  attempt(() => openPaths(paths, options), paths);
}

export function restore(id: string): void {
  attempt(async () => {
    replaceWork(await ask("restore", { name: id }));
    report([]);
  });
}

/** The user's own grade stays, unless it is dropped. */
export function chooseLook(name: string, dropsGrade = false): void {
  attempt(async () => {
    const asked = work.value;
    const opened = await ask("choose", { work: asked, name, dropsGrade });
    if (work.value.look !== asked.look) return chooseLook(name, dropsGrade);
    replaceWork(opened.work);
    report(opened.remarks);
  });
}

async function describe(file: File): Promise<DroppedFile> {
  const bytes = new Uint8Array(await file.slice(0, 4096).arrayBuffer());
  return {
    name: file.name,
    sizeBytes: file.size,
    start: Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""),
  };
}

/** Where they lie, if the program can find them, and else where it has copied them to. */
export async function pathsOf(files: File[]): Promise<string[]> {
  const found = await ask("locate", {
    files: await Promise.all(files.map(describe)),
    folder: work.value.folder,
  });
  if (found.length > 0) return found;
  const large = files.find(({ size }) => size > start.maxUploadMib * 2 ** 20);
  if (large)
    throw new Error(
      `${large.name} is past the limit of ${start.maxUploadMib} MiB for a dropped file. Choose Open instead.`,
    );
  const drop = newId();
  const paths: string[] = [];
  for (const file of files) paths.push(await upload(file, drop));
  return paths;
}

/** Those directly in it, without the hidden ones. */
async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const reader = folder.createReader();
  const files: File[] = [];
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((done, failed) => reader.readEntries(done, failed));
    if (entries.length === 0) return files;
    for (const entry of entries.filter(({ isFile, name }) => isFile && !name.startsWith(".")))
      files.push(
        await new Promise<File>((done, failed) => (entry as FileSystemFileEntry).file(done, failed)),
      );
  }
}

export function drop(transfer: DataTransfer): void {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry());
  const folder = entries.find((entry) => entry?.isDirectory) as FileSystemDirectoryEntry | undefined;
  const loose = [...transfer.files];
  attempt(async () => {
    const files = folder ? await filesIn(folder) : loose;
    if (files.length === 0) throw new Error("There are no files in what was dropped.");
    const paths = await pathsOf(files);
    open(folder ? [folderOf(paths[0] ?? "")] : paths);
  });
}
