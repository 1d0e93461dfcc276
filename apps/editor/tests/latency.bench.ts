// From a slider's input to the frame that shows its result, with a 4K image in a 1920 x 1080 view.
// Chromium is driven bare: Playwright has it record every response, which takes longer than all the rest.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, linkSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "@playwright/test";
import { chromium, chromiumFlags } from "../playwright.config";
import { Program } from "./editor";

const bloom = ["bloom", "contrast", "gt7"];
const local = ["exposure", "local_exposure", "gt7"];
const corona = ["corona.bloom_glare", "corona.contrast", "corona.aces_ot"];
const cases = [
  [["exposure", "gt7"], "exposure stops"],
  [["uchimura"], "uchimura slope"],
  [local, "exposure stops"],
  [local, "local_exposure highlights"],
  [bloom, "contrast amount"],
  [bloom, "bloom intensity"],
  [bloom, "bloom size"],
  [corona, "corona.contrast contrast"],
  [corona, "corona.bloom_glare size"],
] as const;

/** Runs in the page. */
async function timeOfFirstPicture() {
  while (!document.querySelector("canvas.detail")) await new Promise(requestAnimationFrame);
  return Date.now();
}

/** Runs in the page. */
async function timeSlider(label: string) {
  const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
  while (!document.querySelector("canvas.detail") || document.querySelector(".gallery .thumbnail:empty"))
    await pause(50);
  document.querySelector<HTMLElement>(".tab[aria-pressed=false]")?.click();
  await pause(500);
  const input = document.querySelector(`[aria-label="${label}"]`) as HTMLInputElement;
  let painted = () => {};
  const put = CanvasRenderingContext2D.prototype.putImageData;
  CanvasRenderingContext2D.prototype.putImageData = function (pixels, x, y) {
    put.call(this, pixels, x, y, 0, 0, pixels.width, pixels.height);
    if (this.canvas.className === "detail") painted();
  };
  dispatchEvent(new Event("pointerdown"));
  const times: number[] = [];
  for (let move = 0; move < 41; move++) {
    const from = performance.now();
    input.value = String(120 + 3 * move);
    input.dispatchEvent(new Event("input"));
    await new Promise<void>((resolve) => {
      painted = resolve;
    });
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push(performance.now() - from);
    await pause(60);
  }
  times.sort((a, b) => a - b);
  const { width, height, clientWidth, clientHeight } = document.querySelector(
    "canvas.detail",
  ) as HTMLCanvasElement;
  return `${width} x ${height} shown at ${clientWidth} x ${clientHeight}: median ${times[20].toFixed(0)} ms, 90th percentile ${times[36].toFixed(0)} ms`;
}

/** The browser is up before the program starts. Returns the expression's value, and when the program started. */
async function runInBareChromium(editor: Program, args: string[], expression: string) {
  const flags = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    `--user-data-dir=${editor.path("../profile")}`,
  ];
  const browser = spawn(
    chromium,
    [...flags, ...chromiumFlags, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] },
  );
  let id = 0;
  const call = async (method: string, params: object, sessionId?: string) => {
    (browser.stdio[3] as Writable).write(`${JSON.stringify({ id: ++id, method, params, sessionId })}\0`);
    for (;;) {
      const [chunk] = await once(browser.stdio[4] as Readable, "data");
      const replies = String(chunk)
        .split("\0")
        .filter(Boolean)
        .map((text) => JSON.parse(text));
      const reply = replies.find((each) => each.id === id);
      if (reply) return reply.result;
    }
  };
  try {
    const { sessionId } = await call("Target.attachToTarget", {
      ...(await call("Target.createTarget", { url: "about:blank" })),
      flatten: true,
    });
    await call(
      "Emulation.setDeviceMetricsOverride",
      { width: 2662, height: 1400, deviceScaleFactor: 1, mobile: false },
      sessionId,
    );
    await sleep(1500);
    const started = Date.now();
    await editor.serve(...args);
    await call("Page.navigate", { url: editor.address }, sessionId);
    const { result } = await call("Runtime.evaluate", { expression, awaitPromise: true }, sessionId);
    return { value: result.value, started };
  } finally {
    await editor.stop();
    browser.kill();
    await once(browser, "exit");
  }
}

const frame = process.env.TONEMILL_FRAME ?? "";

test("slider latency", async () => {
  test.setTimeout(300_000);
  for (const [stages, slider] of cases) {
    const editor = new Program(test.info().outputPath(stages[0], slider, "opened"));
    const args = [frame, ...stages.flatMap((stage) => ["--stage", stage])];
    const { value } = await runInBareChromium(editor, args, `(${timeSlider})(${JSON.stringify(slider)})`);
    console.log(`${slider}, in ${stages.join(", ")}; ${value}`);
  }
});

test("from the command to the first picture", async () => {
  for (const count of [1, 1000]) {
    const editor = new Program(test.info().outputPath(String(count), "opened"));
    copyFileSync(frame, editor.path("0 a.exr"));
    for (let i = 1; i < count; i++) linkSync(editor.path("0 a.exr"), editor.path(`${i} a.exr`));
    const times: number[] = [];
    for (let run = 0; run < 5; run++) {
      const { value, started } = await runInBareChromium(editor, ["."], `(${timeOfFirstPicture})()`);
      times.push(value - started);
    }
    console.log(`first picture, in a folder of ${count}: median ${times.sort((a, b) => a - b)[2]} ms`);
  }
});
