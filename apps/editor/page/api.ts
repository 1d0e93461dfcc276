import type { Questions, Remark, StageInfo, ViewFacts, ViewRequest } from "./protocol";

export type Pair = [number, number];
export type View = ViewFacts & { pixels: ImageData };

/** What the program has refused, with any cures for it. */
export class Refusal extends Error {
  constructor(readonly remark: Remark) {
    super(remark.text);
  }
}

export const token = new URLSearchParams(location.search).get("token") ?? "";

export const addressOf = (what: string, query: Record<string, string> = {}): string =>
  `/api/${what}?${new URLSearchParams({ ...query, token })}`;

async function post(what: string, body: BodyInit, query: Record<string, string> = {}): Promise<Response> {
  const response = await fetch(addressOf(what, query), { method: "POST", body }).catch(() => {
    throw new Error(
      "Tonemill has stopped, or cannot be reached. Start it again, and it will offer your work back.",
    );
  });
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

/** A field that is left out has its default. */
export async function ask<What extends keyof Questions>(
  what: What,
  request: Partial<Questions[What][0]>,
): Promise<Questions[What][1]> {
  return (await post(what, JSON.stringify(request))).json();
}

/** Straight into one buffer: `arrayBuffer` gathers pieces and copies them again, which costs a third of the wait. */
async function readExactly(response: Response): Promise<ArrayBuffer> {
  let buffer = new ArrayBuffer(Number(response.headers.get("Content-Length")));
  const reader = response.body?.getReader({ mode: "byob" });
  for (let filled = 0; filled < buffer.byteLength; ) {
    const piece = await reader?.read(new Uint8Array(buffer, filled));
    if (!piece?.value || piece.done) throw new Error("the picture did not arrive whole");
    buffer = piece.value.buffer;
    filled += piece.value.byteLength;
  }
  return buffer;
}

/** The pixels come first, and then the facts about them. */
export async function fetchView<What extends "view" | "thumbnail">(
  what: What,
  request: Partial<Questions[What][0]>,
): Promise<View> {
  const response = await post(what, JSON.stringify(request));
  const pixelBytes = Number(response.headers.get("X-Pixel-Bytes"));
  const bytes = await readExactly(response);
  const facts: ViewFacts = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, pixelBytes)));
  return { ...facts, pixels: new ImageData(new Uint8ClampedArray(bytes, 0, pixelBytes), facts.width) };
}

export async function fetchHdrView(request: ViewRequest): Promise<Blob> {
  return new Blob([await (await post("hdrView", JSON.stringify(request))).blob()], { type: "image/png" });
}

/** Returns where the program has put it. */
export async function upload(file: File, drop: string): Promise<string> {
  return (await post("upload", file, { name: file.name, drop })).json();
}

export const newId = (): string => crypto.randomUUID().replaceAll("-", "");

export const start = await ask("start", {});
export const { catalogue } = start;

export function stageOf(type: string): StageInfo {
  const stage = catalogue.stages.find((each) => each.type === type);
  if (!stage) throw new Error(`there is no stage ${type}`);
  return stage;
}

/** While one call is in flight, only the newest of those that follow is made. */
export function newestOnly<Wish>(grant: (wish: Wish) => Promise<void>): (wish: Wish) => Promise<void> {
  const waiting: Wish[] = [];
  let isInFlight = false;
  return async (wish) => {
    waiting[0] = wish;
    if (isInFlight) return;
    isInFlight = true;
    try {
      while (waiting.length > 0) await grant(waiting.pop() as Wish);
    } finally {
      isInFlight = false;
    }
  };
}
