// Reading and changing the values of a stage, of the look's ends, and of single pictures.

import { computed } from "@preact/signals";
import { nameOf } from "./paths";
import type { LookData, Setting, Settings, Shown } from "./protocol";
import { edit, work } from "./work";

export const noSettings = (): Settings => ({ values: {}, keys: {} });

/** Undefined goes back to the default. A keyed value gets a key at `frame`. */
export function setValue(
  settings: Settings,
  name: string,
  value: Setting | undefined,
  frame: number | null = null,
): void {
  const keys = settings.keys[name];
  if (keys && frame !== null && value !== undefined) {
    settings.keys[name] = [...keys.filter(({ at }) => at !== frame), { at: frame, value }].sort(
      (a, b) => a.at - b.at,
    );
    return;
  }
  delete settings.keys[name];
  if (value === undefined) delete settings.values[name];
  else settings.values[name] = value;
}

/** Adds a key at the frame, or takes away the one that is there. */
export function toggleKey(settings: Settings, name: string, value: Setting, frame: number): void {
  const others = (settings.keys[name] ?? []).filter(({ at }) => at !== frame);
  const hasOne = others.length < (settings.keys[name]?.length ?? 0);
  delete settings.values[name];
  settings.keys[name] = others;
  if (!hasOne) setValue(settings, name, value, frame);
  else if (others.length === 0) setValue(settings, name, value);
}

/** As a look's table names it: the picture alone, or every file of its kind. */
export const ownName = (path = work.value.path): string => nameOf(path);
export const kindName = (): string => `*${/\.[^.]*$/.exec(ownName())?.[0] ?? ""}`;

export const settingsOf = (name: string): Settings =>
  (Object.hasOwn(work.value.look.pictures, name) && work.value.look.pictures[name]) || noSettings();

export function setForPicture(name: string, key: string, value: Setting | undefined): void {
  edit(({ look }) => {
    const own = structuredClone(settingsOf(name));
    setValue(own, key, value);
    look.pictures[name] = own;
    if (Object.keys({ ...own.values, ...own.keys }).length === 0) delete look.pictures[name];
  }, `${name} ${key}`);
}

/** Without the tables of other pictures, of which there may be thousands, and without `keys` in the rest. */
export function narrowed(look: LookData, path: string, keys: string[] = []): LookData {
  const own = Object.entries(look.pictures)
    .filter(([name]) => name.includes("*") || name === ownName(path))
    .map(([name, settings]): [string, Settings] => {
      const rest = structuredClone(settings);
      for (const key of keys) setValue(rest, key, undefined);
      return [name, rest];
    });
  return { ...look, pictures: Object.fromEntries(own) };
}

export const shown = computed((): Shown => {
  const { path, atSeconds, look } = work.value;
  return { path, atSeconds, look: narrowed(look, path) };
});
