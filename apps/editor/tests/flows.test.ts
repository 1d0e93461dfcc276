import { writeFileSync } from "node:fs";
import { expect, type Request } from "@playwright/test";
import { test } from "./editor";
import { flatExr, swappingCube } from "./files";

test("the everyday controls are the command line's stages, and stay under another look", async ({
  editor,
  page,
}) => {
  editor.makeScene();
  await editor.open("scene.exr");
  const typed = {
    Exposure: "0,5",
    Highlights: "0.5",
    Contrast: "1.2",
    Temperature: "5000",
    Saturation: "1.1",
    Bloom: "1/5",
    Vignette: "0.5",
  };
  for (const [label, value] of Object.entries(typed)) {
    await editor.type(label, value);
    await editor.settled();
  }
  const grade = [
    "exposure stops=0.5",
    "local_exposure highlights=0.5 shadows=0 detail=0",
    "contrast amount=1.2",
    "white_balance temperature=5000",
    "saturation amount=1.1",
    "bloom intensity=0.2",
    "vignette stops=0.5",
  ]
    .map((stage) => `--stage '${stage}'`)
    .join(" ");
  await editor.expectShown(`scene.exr --look gt7 ${grade}`);
  await page.getByLabel("Tone mapper").selectOption("agx-blender");
  await editor.expectShown(`scene.exr --look agx-blender ${grade}`);
  await editor.click("The file's own");
  await editor.expectShown(`scene.exr --look gt7 ${grade}`);
  await editor.click("Reset all");
  await editor.expectShown("scene.exr");
});

test("a new stage lands in its place and takes the focus, and a typed value can be abandoned", async ({
  editor,
  page,
}) => {
  editor.makeScene();
  await editor.openStages("scene.exr");
  await editor.addStage("primaries");
  await editor.addStage("srgb");
  await editor.addStage("reinhard");
  await editor.addStage("curve");
  await expect(page.locator(".step:focus-within .title")).toHaveText("curves");
  await expect(page.getByLabel("Use gt7"), "one tone mapper at a time").not.toBeChecked();
  await expect(page.locator(".step .title")).toHaveText([
    "exposure",
    "primaries",
    "gt7",
    "reinhard",
    "srgb",
    "curves",
  ]);
  await page.getByLabel("curves master", { exact: true }).press("Enter");
  await expect(page.getByLabel(/master point at 0.5, 0.5/)).toBeVisible();

  const stops = page.getByLabel("exposure stops value");
  await stops.fill("3");
  await stops.press("Escape");
  await expect(stops).toHaveValue("0");
  await editor.type("exposure aperture", "8");
  await editor.expectShown(
    "scene.exr --stage 'exposure aperture=8' --stage primaries --stage reinhard --stage srgb --stage curves",
  );
});

test("the stack is reordered, duplicated, switched off, reset and undone, and survives a reload", async ({
  editor,
  page,
}) => {
  editor.makeScene();
  await editor.openStages("scene.exr");
  const order = page.locator(".step .title");
  await editor.type("exposure stops", "-1");
  await editor.click("Duplicate exposure");
  await page
    .getByLabel("Move exposure-2", { exact: true })
    .dragTo(page.getByRole("region", { name: "output" }));
  await expect(order).toHaveText(["exposure", "gt7", "exposure-2"]);
  await editor.expectShown("scene.exr --stage 'exposure stops=-1' --stage gt7 --stage 'exposure stops=-1'");
  await page.getByLabel("Move exposure-2", { exact: true }).press("ArrowUp");
  await page.getByLabel("Use gt7").uncheck();
  await editor.click("Reset exposure");
  await page.reload();
  await editor.expectShown("scene.exr --stage 'exposure stops=-1'");
  for (let i = 0; i < 5; i++) await page.keyboard.press("Control+z");
  await expect(order).toHaveText(["exposure", "gt7"]);
  await editor.click("Redo");
  await expect(order).toHaveText(["exposure", "exposure-2", "gt7"]);
});

test("curves, colours, dropped LUTs and the gallery reach the picture", async ({ editor, page }) => {
  editor.makeScene();
  await editor.openStages("scene.exr");
  await expect(page.locator(".gallery .thumbnail:empty")).toHaveCount(0);
  await editor.type("exposure stops", "1");
  await editor.click("reinhard");
  await expect(page.locator(".step .title")).toHaveText(["exposure", "reinhard"]);
  await editor.addStage("corona.tint");
  await page.getByLabel("corona.tint tint colour").fill("#ff00ff");
  await editor.addStage("corona.curves");
  await page.getByLabel("corona.curves master", { exact: true }).click();
  await page.getByLabel(/master point at 0\.[45]/).press("ArrowUp");
  await editor.drop({ "swap.cube": swappingCube });
  await expect(page.getByLabel("lut file", { exact: true })).toHaveText("swap.cube");
  await editor.click("Save look");
  await editor.click("Save");
  await expect(page.getByRole("log")).toContainText("Wrote");
  expect(editor.read("scene.toml").toString()).toMatch(
    /stops = 1.*tint = \[1, 0, 1\].*"reinhard".*master = \[0, 0, 0\.\d+, 0\.\d+, 1, 1\].*file = "swap.cube"/s,
  );
  await editor.expectShown("scene.exr --look scene.toml");
});

test("the viewer probes, marks and compares", async ({ editor, page }) => {
  writeFileSync(editor.path("grey.exr"), flatExr({ "": 1.5 }));
  await editor.openStages("grey.exr", "--stage", "exposure stops=1", "--stage", "reinhard");
  await page.getByLabel("The picture").click();
  await expect(page.getByLabel("Probe").getByRole("row")).toHaveText([
    /input1\.500/,
    /exposure3\.000/,
    /reinhard0\.7500/,
  ]);
  const first = async () => [...(await editor.shown()).subarray(0, 3)];
  await page.keyboard.press("s");
  await expect.poll(first, "3 is 4.06 stops over mid grey").toEqual([242, 140, 38]);
  await page.keyboard.press("s");
  await page.keyboard.press("c");
  await page.getByLabel("Use reinhard").uncheck();
  await expect.poll(first).toEqual([255, 48, 0]);
  await editor.click("Wipe");
  await editor.click("Scopes");
  await expect(page.locator("canvas.compared")).toBeVisible();
  await expect(page.getByLabel("Curve").locator("polyline")).toHaveCount(3);
  await expect(page.getByLabel("Histogram").locator("polygon")).toHaveCount(3);
});

test("a large picture is exact at 1:1, wherever it is panned", async ({ editor, page }) => {
  editor.makeScene("scene.exr", 1600);
  await editor.openStages("scene.exr", "--look", "elden-ring", "--set", "output.depth=8");
  const asked: Request[] = [];
  page.on(
    "request",
    (request) =>
      request.url().includes("/api/view") && request.postDataJSON().scale === 1 && asked.push(request),
  );
  await page.getByLabel("The picture").dblclick({ position: { x: 600, y: 400 } });
  await page.keyboard.press("ArrowDown");
  editor.shell("tonemill render scene.exr --look elden-ring --depth 8 -o a.png");
  await expect(async () => {
    const answer = await page.request.post(asked.at(-1)?.url() ?? "", { data: asked.at(-1)?.postData() });
    const pixelBytes = Number(answer.headers()["x-pixel-bytes"]);
    const { left, top, width } = JSON.parse((await answer.body()).subarray(pixelBytes).toString());
    expect(left).toBeGreaterThan(0);
    const expected = editor.shell(
      `ffmpeg -v error -i a.png -vf crop=${width}:${pixelBytes / (4 * width)}:${left}:${top} -f rawvideo -pix_fmt rgb24 -`,
    );
    expect(expected.equals(await editor.shown())).toBe(true);
    expect((await page.locator("canvas.detail").boundingBox())?.width).toBe(width);
  }).toPass();
});

test("alpha is shown when a render would keep it", async ({ editor, page }) => {
  const alpha = () =>
    page
      .locator("canvas.detail")
      .evaluate((canvas: HTMLCanvasElement) => canvas.getContext("2d")?.getImageData(0, 0, 1, 1).data[3]);
  writeFileSync(editor.path("glass.exr"), flatExr({ "": 0.1, A: 0.2 }));
  await editor.openStages("glass.exr");
  await expect.poll(alpha).toBe(51);
  await editor.addStage("bloom");
  const withBloom = editor.shell(
    "tonemill render glass.exr --stage bloom --stage gt7 -o ../bloom.png && ffmpeg -v error -i ../bloom.png -f rawvideo -pix_fmt rgba -",
  )[3];
  expect(withBloom).toBeLessThan(255);
  await editor.settled();
  await expect.poll(alpha).toBe(withBloom);
  await page.getByLabel("Use bloom").uncheck();
  await expect.poll(alpha).toBe(51);
  await editor.drop({ "flame.exr": flatExr({ "": 0.1, A: 0 }) });
  await expect.poll(alpha).toBe(255);
});

test("one request is in flight, and only the newest is sent", async ({ editor, page }) => {
  editor.makeScene();
  await editor.openStages("scene.exr");
  await expect(page.locator(".gallery .thumbnail:empty")).toHaveCount(0);
  const sent: number[] = [];
  const { promise: released, resolve: release } = deferred();
  await page.route("**/api/view?*", async (route) => {
    sent.push(route.request().postDataJSON().shown.look.steps[0].settings.values.stops);
    await released;
    await route.continue();
  });
  await editor.type("exposure stops", "1");
  await expect.poll(() => sent).toHaveLength(1);
  for (const stops of ["2", "3", "-1"]) await editor.type("exposure stops", stops);
  expect(sent).toHaveLength(1);
  release();
  await editor.expectShown("scene.exr --set exposure.stops=-1");
  expect(sent).toEqual([1, -1]);
});

function deferred() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

test("a formula's sliders appear as it is typed, and a mistake is shown at its column", async ({
  editor,
  page,
}) => {
  editor.makeScene();
  await editor.openStages("scene.exr");
  await editor.addStage("formula");
  const write = async (formula: string) => {
    await page.getByLabel("formula rgb", { exact: true }).fill(formula);
    await page.keyboard.press("Enter");
  };
  await write("x * (1 +");
  await expect(page.getByRole("alert")).toContainText("column 9");
  await write("k = slider(1, 0, 2); x * k");
  await editor.type("formula k", "0.5");
  await editor.expectShown("scene.exr --look gt7 --stage 'formula rgb=x * 0.5'");
  await write("x * x");
  await expect(page.getByLabel("formula k", { exact: true })).toHaveCount(0);
  await editor.expectShown("scene.exr --look gt7 --stage 'formula rgb=x * x'");
});

test("a picked colour becomes grey", async ({ editor, page }) => {
  writeFileSync(
    editor.path("warm.pfm"),
    Buffer.concat([
      Buffer.from("PF\n64 64\n-1.0\n"),
      Buffer.from(new Float32Array(64 * 64 * 3).map((_, i) => 0.4 / 2 ** (i % 3)).buffer),
    ]),
  );
  await editor.openStages("warm.pfm");
  await editor.addStage("white_balance");
  await editor.click("Pick white_balance neutral");
  await page.getByLabel("The picture").click();
  await editor.expectShown("warm.pfm --look gt7 --stage 'white_balance neutral=1,0.5,0.25'");
});

test("small highlights are marked at Fit, and counted at their full size", async ({ editor, page }) => {
  const width = 4000;
  const pixels = new Float32Array(width * 10 * 3).map((_, i) => (Math.floor(i / 3) % 100 === 0 ? 1.5 : 0.1));
  writeFileSync(
    editor.path("sparks.pfm"),
    Buffer.concat([Buffer.from(`PF\n${width} 10\n-1.0\n`), Buffer.from(pixels.buffer)]),
  );
  await editor.open("sparks.pfm", "--look", "as-is");
  await editor.click("Clipping");
  await expect(page.getByLabel("Viewer")).toContainText("1.0 % of the pixels are clipped");
  expect([...(await editor.shown()).subarray(0, 3)]).toEqual([255, 48, 0]);
});

test("two looks stand side by side", async ({ editor, page }) => {
  editor.makeScene("scene.exr", 240);
  await editor.open("scene.exr");
  await editor.click("Pin look");
  await editor.click("reinhard");
  await editor.expectShown("scene.exr --look reinhard");
  const pinned = editor.rendered("scene.exr");
  await expect.poll(async () => pinned.equals(await editor.shown("compared"))).toBe(true);
  await expect(page.locator(".beside")).toContainText("Pinned");
});

test("an HDR look has a control for its headroom, and is a PQ picture on an HDR screen", async ({
  editor,
  page,
}) => {
  writeFileSync(editor.path("lamp.exr"), flatExr({ "": 5 }));
  await editor.open("lamp.exr");
  await page.getByLabel("Display").selectOption("1000");
  const grey = async () => (await editor.shown())[0];
  await expect.poll(grey).toBe(255);
  await page.getByLabel("Headroom").press("End");
  await expect.poll(grey).toBeLessThan(250);

  await page.addInitScript(() => {
    const real = matchMedia;
    window.matchMedia = (query) => real(query.includes("dynamic-range") ? "all" : query);
  });
  const asked = page.waitForRequest("**/api/hdrView?*");
  await page.reload();
  const answer = await page.request.post((await asked).url(), { data: (await asked).postData() });
  expect((await answer.body()).includes("cICP\x09\x10"), "Rec.2020 and PQ").toBe(true);
  await expect(page.locator("img.hdr")).toHaveJSProperty("naturalWidth", 8);
});

test("a colour is picked, a pixel probed and the picture cropped by keyboard, in a small window", async ({
  editor,
  page,
}) => {
  editor.makeScene("scene.exr", 400);
  await page.setViewportSize({ width: 1280, height: 720 });
  await editor.open("scene.exr");
  await page.keyboard.press("p");
  await page.keyboard.press("Shift+ArrowRight");
  await expect(page.getByLabel("Probe")).toContainText(/201, \d+, pinned/);
  await page.getByLabel("Pick a neutral colour").press("Enter");
  await page.keyboard.press("Enter");
  await page.keyboard.press("t");
  await expect(page.getByRole("region", { name: "white_balance" })).toBeVisible();
  await page.keyboard.press("r");
  await page.getByLabel("Shape").selectOption("1:1");
  for (const key of ["ArrowRight", "Enter"]) await page.getByLabel("Crop box").press(key);
  await expect(page.getByLabel("Image", { exact: true })).toContainText("225 × 225");
  expect(await page.evaluate(() => [document.body.scrollWidth, document.body.scrollHeight])).toEqual([
    1280, 720,
  ]);
});
