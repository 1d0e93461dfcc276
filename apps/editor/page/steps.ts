// Changes to the stack of stages.

import { signal } from "@preact/signals";
import { ask } from "./api";
import type { LookData, Setting, StepData } from "./protocol";
import { edit, work } from "./work";

/** The ids of the stages that are folded away, or opened. */
export const unfolded = signal<Record<string, boolean>>({});

function freeId(look: LookData, type: string): string {
  let id = type;
  for (let number = 2; look.steps.some((step) => step.id === id); number++) id = `${type}-${number}`;
  return id;
}

/** The stage that is to be scrolled to and focused. */
export const newest = signal("");

/** The program knows where it belongs. Returns its id. */
export async function addStep(type: string, values: Record<string, Setting> = {}): Promise<string> {
  const asked = work.value.look;
  const { look, id } = await ask("addStage", { look: asked, type, values });
  if (work.value.look !== asked) return addStep(type, values); // The answer lacks what was changed meanwhile.
  unfolded.value = { ...unfolded.value, [id]: true };
  edit((draft) => {
    draft.look = look;
  });
  return id;
}

export function changeStep(id: string, change: (step: StepData, look: LookData) => void, gesture = ""): void {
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
