// The server's paths are whole, and spelt as its system spells them.

import { start } from "./api";

const { separator } = start;

export const nameOf = (path: string): string => path.slice(path.lastIndexOf(separator) + 1);
export const stemOf = (path: string): string => nameOf(path).replace(/\.[^.]*$/, "");

/** A root, such as / or C:\, keeps its separator. */
export function folderOf(path: string): string {
  const end = path.lastIndexOf(separator);
  return path.slice(0, end === path.indexOf(separator) ? end + 1 : end);
}

const isWhole = (name: string): boolean => /^([/\\]|[a-z]:[/\\])/i.test(name);

/** A whole path stays as it is. */
export const inFolder = (folder: string, name: string): string =>
  isWhole(name) ? name : folder + (folder.endsWith(separator) ? "" : separator) + name;

/** Sorts "view 2" before "view 10". */
export const natural = new Intl.Collator(undefined, { numeric: true });
