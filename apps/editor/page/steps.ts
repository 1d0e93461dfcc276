// Changes to the stack of stages.

import { signal } from "@preact/signals";
import { ask } from "./api";
import type { Look, Step, Values } from "./types";
import { edit, work } from "./work";

/** The ids of the stages that are folded away, or opened. */
export const unfolded = signal<Record<string, boolean>>({});

function freeId(look: Look, type: string): string {
  let id = type;
  for (let number = 2; look.steps.some((step) => step.id === id); number++) id = `${type}-${number}`;
  return id;
}

/** The server knows where it belongs. */
export async function addStep(type: string, values: Values = {}): Promise<void> {
  const { look, id } = await ask("addStage", { look: work.value.look, type, values });
  unfolded.value = { ...unfolded.value, [id]: true };
  edit((draft) => {
    draft.look = look;
  });
}

export function changeStep(id: string, change: (step: Step, look: Look) => void, gesture = ""): void {
  edit(({ look }) => {
    const step = look.steps.find((each) => each.id === id);
    if (step) change(step, look);
  }, gesture);
}

export function moveStep(id: string, to: number): void {
  changeStep(id, (step, { steps }) => {
    steps.splice(steps.indexOf(step), 1);
    steps.splice(Math.max(to, 0), 0, step);
  });
}

export function duplicateStep(id: string): void {
  changeStep(id, (step, look) =>
    look.steps.splice(look.steps.indexOf(step) + 1, 0, {
      ...structuredClone(step),
      id: freeId(look, step.type),
    }),
  );
}

export function removeStep(id: string): void {
  changeStep(id, (step, { steps }) => steps.splice(steps.indexOf(step), 1));
}

/** Takes into `look` whatever differs between two imports, so that the user's other changes stay. */
export function applyDifference(look: Look, before: Look, after: Look): void {
  for (const step of look.steps) {
    const [old, now] = [before, after].map((each) => each.steps.find(({ id }) => id === step.id));
    if (!old || !now) continue;
    if (old.enabled !== now.enabled) step.enabled = now.enabled;
    for (const key of Object.keys({ ...old.values, ...now.values })) {
      const value = now.values[key];
      if (String(value) === String(old.values[key])) continue;
      if (value === undefined) delete step.values[key];
      else step.values[key] = value;
    }
  }
  if (after.input.hour !== undefined) look.input.hour = after.input.hour;
}
