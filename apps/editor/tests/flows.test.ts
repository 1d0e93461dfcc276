import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./editor";
import { drawParameters, flatExr, swappingCube } from "./files";

test("what is shown, exported, saved and copied are all the command line's picture", async ({
  editor,
  page,
}) => {
  editor.makeScene();
  await editor.open("scene.exr");
  await editor.type("exposure stops", "0,5");
  await editor.addStage("bloom");
  await editor.type("bloom intensity", "1/5");
  const options = "scene.exr --stage 'exposure stops=0.5' --stage 'bloom intensity=0.2' --stage gt7";
  await editor.expectShown(options);

  await editor.click("Export");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log")).toContainText("scene.png");
  await page.keyboard.press("Control+s");
  await editor.click("Save");
  await expect(page.getByRole("log")).toContainText("scene.toml");
  await editor.click("Copy command");
  await expect(page.getByRole("log")).toContainText("Copied");
  editor.paste(await page.evaluate(() => navigator.clipboard.readText()));
  editor.shell(
    `tonemill render ${options} -o typed.png && tonemill render scene.exr --look scene.toml -o saved.png`,
  );
  for (const name of ["scene.png", "saved.png", "scene-graded.png"])
    expect(editor.read(name).equals(editor.read("typed.png")), name).toBe(true);

  writeFileSync(editor.path("scene.png"), "precious");
  await editor.click("Export");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("is there already");
  expect(editor.read("scene.png").toString()).toBe("precious");
  await editor.click("Replace");
  await expect.poll(() => editor.read("scene.png").equals(editor.read("typed.png"))).toBe(true);
});

test("the stack is reordered, duplicated, switched off, reset and undone, and survives a reload", async ({
  editor,
  page,
}) => {
  editor.makeScene();
  await editor.open("scene.exr");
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
  await editor.open("scene.exr");
  await expect(page.locator(".thumbnail:empty")).toHaveCount(0);
  await editor.type("exposure stops", "1");
  await editor.click("reinhard");
  await expect(page.locator(".step .title")).toHaveText(["exposure", "reinhard"]);
  await editor.addStage("corona.tint");
  await page.getByLabel("corona.tint tint colour").fill("#ff00ff");
  await editor.addStage("corona.curves");
  await page.getByLabel("corona.curves master", { exact: true }).click();
  await page.getByLabel(/master point at 0\.[45]/).press("ArrowUp");
  await editor.drop("swap.cube", swappingCube);
  await expect(page.getByLabel("lut file", { exact: true })).toHaveText("swap.cube");
  await editor.click("Save look");
  await editor.click("Save");
  await expect(page.getByRole("log")).toContainText("Wrote");
  expect(editor.read("scene.toml").toString()).toMatch(
    /stops = 1.*tint = \[1, 0, 1\].*"reinhard".*master = \[0, 0, 0\.\d+, 0\.\d+, 1, 1\].*file = "swap.cube"/s,
  );
  await editor.expectShown("scene.exr --look scene.toml");

  for (const [format, report] of [
    ["LUT: cube", "error in ΔE ITP: mean"],
    ["Shader: hlsl", "scene.hlsl"],
  ]) {
    await editor.click("Export");
    await page.getByLabel("Format").selectOption(format);
    await editor.click("Export");
    await expect(page.getByRole("log")).toContainText(report);
  }
  expect(editor.read("scene.cube").toString()).toContain("LUT_3D_SIZE 33");

  await editor.click("Export");
  await page.getByLabel("Format").selectOption("Shader: hlsl");
  await page.getByLabel("Name").fill("typed.PNG");
  await expect(page.getByLabel("Format"), "a typed ending chooses the format").toHaveValue("Picture: PNG");
  await editor.click("Export");
  await expect(page.getByRole("log")).toContainText("typed.PNG");
  expect(editor.read("typed.PNG").toString("latin1", 1, 4)).toBe("PNG");
});

test("the viewer probes, marks and compares", async ({ editor, page }) => {
  writeFileSync(editor.path("grey.exr"), flatExr({ "": 1.5 }));
  await editor.open("grey.exr", "--stage", "exposure stops=1", "--stage", "reinhard");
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
  await editor.click("Before / after");
  await expect(page.locator("canvas.untouched")).toBeVisible();
  await expect(page.getByLabel("Curve").locator("polyline")).toHaveCount(3);
  await expect(page.getByLabel("Histogram").locator("polygon")).toHaveCount(3);
});

test("a large picture is exact at 1:1, wherever it is panned", async ({ editor, page }) => {
  editor.makeScene("scene.exr", 1600);
  await editor.open("scene.exr", "--look", "elden-ring", "--set", "output.depth=8");
  const view = page.waitForResponse((response) => response.request().postDataJSON()?.scale === 1);
  await page.getByLabel("The picture").dblclick({ position: { x: 600, y: 400 } });
  const { left, top, width, height } = JSON.parse((await view).headers()["x-facts"]);
  expect(left).toBeGreaterThan(0);
  const expected = editor.shell(
    `tonemill render scene.exr --look elden-ring --depth 8 -o a.png && ffmpeg -v error -i a.png -vf crop=${width}:${height}:${left}:${top} -f rawvideo -pix_fmt rgb24 -`,
  );
  await expect.poll(async () => expected.equals(await editor.shown())).toBe(true);
  expect((await page.locator("canvas.detail").boundingBox())?.width).toBe(width);
});

test("frames, a rewritten file, and bad files that keep the work", async ({ editor, page }) => {
  editor.makeScene("shot.0001.exr", 320, 12);
  editor.makeScene("shot.0002.exr", 320, 14);
  await editor.open("shot.####.exr");
  await editor.type("exposure stops", "1");
  await page.getByLabel("Frame", { exact: true }).fill("1");
  const options = "shot.0002.exr --set exposure.stops=1";
  await editor.expectShown(options);
  writeFileSync(editor.path("shot.0002.exr"), editor.read("shot.0001.exr").subarray(0, 2000));
  await expect(page.getByRole("alert")).toContainText("truncated");
  editor.makeScene("shot.0002.exr", 400, 10);
  await editor.expectShown(options);
  await editor.drop("bad.toml", "version = 1\n[[stage]]\ntype = 'gt8'");
  await expect(page.getByRole("alert")).toContainText("line 3");
  await editor.expectShown(options);
  await editor.drop("other.exr", editor.read("shot.0001.exr"));
  await editor.expectShown("shot.0001.exr --set exposure.stops=1");
});

test("Corona's elements, LightMix and settings", async ({ editor, page }) => {
  const elements = '"Sun|Sun|LightSelect|", "Lamp|Lamp|LightSelect|"';
  writeFileSync(
    editor.path("room.cxr"),
    flatExr({ "": 0.05, "Sun.": 0.1, "Lamp.": 0.2 }, { "corona.elements": elements }),
  );
  writeFileSync(editor.path("bright.conf"), "Float colorMap.simpleExposure = 1\n");
  await editor.open("room.cxr");
  await editor.expectShown("room.cxr");
  await editor.type("Lamp intensity", "3");
  await expect(page.getByLabel("Layer")).toHaveValue("LightMix");
  await editor.click("Open");
  await editor.click("bright.conf");
  await editor.expectShown(
    "room.cxr --look bright.conf --element LightMix --corona 'FloatArray colorMap.lightmixIntensities = 1, 3'",
  );
});

test("alpha is shown when a render would keep it", async ({ editor, page }) => {
  const alpha = () =>
    page
      .locator("canvas.detail")
      .evaluate((canvas: HTMLCanvasElement) => canvas.getContext("2d")?.getImageData(0, 0, 1, 1).data[3]);
  writeFileSync(editor.path("glass.exr"), flatExr({ "": 0.1, A: 0.2 }));
  await editor.open("glass.exr");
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
  await editor.drop("flame.exr", flatExr({ "": 0.1, A: 0 }));
  await expect.poll(alpha).toBe(255);
});

test("the hour changes a game's look and keeps the user's own changes", async ({ editor }) => {
  editor.makeScene();
  writeFileSync(editor.path("map.gparam.xml"), drawParameters);
  await editor.open("scene.exr", "--look", "map.gparam.xml", "--game", "sekiro");
  await editor.type("input-scale stops", "1");
  await editor.type("Hour", "3");
  await editor.expectShown(
    "scene.exr --look map.gparam.xml --game sekiro --hour 3 --set input-scale.stops=1 --depth 8",
  );
});

test("one request is in flight, and only the newest is sent", async ({ editor, page }) => {
  editor.makeScene();
  await editor.open("scene.exr");
  await expect(page.locator(".thumbnail:empty")).toHaveCount(0);
  const sent: { stops: number; isDraft: boolean }[] = [];
  const { promise: released, resolve: release } = deferred();
  await page.route("**/api/view?*", async (route) => {
    const { look, isDraft } = route.request().postDataJSON();
    sent.push({ stops: look.steps[0].values.stops, isDraft });
    await released;
    await route.continue();
  });
  await editor.type("exposure stops", "1");
  await expect.poll(() => sent).toHaveLength(1);
  for (const stops of ["2", "3", "-1"]) await editor.type("exposure stops", stops);
  expect(sent).toHaveLength(1);
  release();
  await editor.expectShown("scene.exr --set exposure.stops=-1");
  // The gallery's thumbnails follow, as drafts of the newest.
  expect(sent.filter(({ stops, isDraft }) => !isDraft || stops !== -1).map(({ stops }) => stops)).toEqual([
    1, -1,
  ]);
});

function deferred() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

test("with no image it starts on a test card, in the current folder", async ({ editor, page }) => {
  editor.makeScene();
  await editor.open();
  await expect(page.getByRole("log")).toContainText("test card");
  await editor.click("Open");
  await editor.click("scene.exr");
  await editor.expectShown("scene.exr");
});

test("a formula's sliders appear as it is typed, and a mistake is shown at its column", async ({
  editor,
  page,
}) => {
  editor.makeScene();
  await editor.open("scene.exr");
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
  await editor.open("warm.pfm");
  await editor.addStage("white_balance");
  await editor.click("Pick white_balance neutral");
  await page.getByLabel("The picture").click();
  await editor.expectShown("warm.pfm --look gt7 --stage 'white_balance neutral=1,0.5,0.25'");
});

test("a clip opens, and any of its frames is the command line's", async ({ editor }) => {
  editor.shell("ffmpeg -v error -f lavfi -i testsrc2=s=320x180:r=10:d=2 -color_trc smpte2084 clip.mp4");
  await editor.open("clip.mp4");
  await editor.expectShown("clip.mp4");
  await editor.type("Time", "1.5");
  await editor.expectShown("clip.mp4 --at 1.5");
});
