import { signal } from "@preact/signals";

/** The outcome of the last thing that the user asked for. */
export const message = signal<{ lines: string[]; isError: boolean } | null>(null);

export function tell(...lines: string[]): void {
  message.value = lines.length > 0 ? { lines, isError: false } : null;
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A failure is shown, and changes nothing. */
export function attempt(action: () => Promise<unknown>): void {
  action().catch((error: unknown) => {
    message.value = { lines: [causeOf(error)], isError: true };
  });
}
