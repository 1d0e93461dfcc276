import { signal } from "@preact/signals";
import { Refusal } from "./api";
import type { Remark } from "./protocol";

/** The outcome of the last thing that the user asked for. `paths` are the files that a cure opens again. */
export const message = signal<{ remarks: Remark[]; isError: boolean; paths: string[] } | null>(null);

export const plain = (text: string): Remark => ({ text, cures: [], isWarning: false });

export function report(remarks: Remark[], paths: string[] = []): void {
  message.value = remarks.length > 0 ? { remarks, isError: false, paths } : null;
}

export function tell(...lines: string[]): void {
  report(lines.map(plain));
}

export function remarkOn(error: unknown): Remark {
  return error instanceof Refusal
    ? error.remark
    : plain(error instanceof Error ? error.message : String(error));
}

/** A failure is shown, and changes nothing. */
export function attempt(action: () => Promise<unknown>, paths: string[] = []): void {
  action().catch((error: unknown) => {
    message.value = { remarks: [remarkOn(error)], isError: true, paths };
  });
}
