import type * as T from "./types";

type Work = { source: T.Source; look: T.Look };

/** Each question's request, and its answer. */
interface Questions {
  start: [object, T.Start];
  list: [{ folder: string }, T.Entry[]];
  open: [
    { path: string },
    (
      | { kind: "image"; work: T.OpenedImage }
      | { kind: "look"; work: T.OpenedLook }
      | { kind: "lut" }
      | { kind: "drawParameters" }
    ),
  ];
  drawParameters: [T.Game, T.OpenedLook];
  builtIn: [{ look: T.Look; name: string; startedFrom: string }, { look: T.Look; stops: number }];
  addStage: [{ look: T.Look; type: string; values: T.Values }, { look: T.Look; id: string }];
  picture: [{ source: T.Source }, T.PictureFacts];
  lookRevision: [object, number];
  stamp: [{ path: string }, string];
  probe: [Work & { across: number; down: number }, T.ProbedStep[]];
  pick: [Work & { id: string; across: number; down: number }, T.Triple];
  parameters: [{ type: string; values: T.Values }, T.Parameter[]];
  curve: [Work, T.ToneCurve];
  points: [{ type: string; name: string; points: number[] }, number[]];
  command: [Work, string];
  write: [Work & T.Output & { path: string; replace: boolean }, { inTheWay?: string; notes?: string[] }];
}

export const token = new URLSearchParams(location.search).get("token") ?? "";

async function post(what: string, body: BodyInit, query: Record<string, string> = {}): Promise<Response> {
  const response = await fetch(`/api/${what}?${new URLSearchParams({ ...query, token })}`, {
    method: "POST",
    body,
  }).catch(() => {
    throw new Error("tonemill edit has stopped, or cannot be reached. Your work is kept in this page.");
  });
  if (!response.ok) throw new Error(((await response.json()) as { error: string }).error);
  return response;
}

export async function ask<What extends keyof Questions>(
  what: What,
  request: Questions[What][0],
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

export async function fetchView(request: T.ViewRequest): Promise<T.View> {
  const response = await post("view", JSON.stringify(request));
  const facts: Omit<T.View, "pixels"> & { width: number } = JSON.parse(response.headers.get("X-Facts") ?? "");
  return {
    ...facts,
    pixels: new ImageData(new Uint8ClampedArray(await readExactly(response)), facts.width),
  };
}

/** Returns where the server has put it. */
export async function upload(file: File): Promise<string> {
  return (await post("upload", file, { name: file.name })).json();
}

export const start = await ask("start", {});

export function stageOf(type: string): T.Stage {
  const stage = start.catalogue.stages.find((each) => each.type === type);
  if (!stage) throw new Error(`there is no stage ${type}`);
  return stage;
}
