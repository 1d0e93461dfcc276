import { existsSync, linkSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./editor";
import { flatExr, swappingCube } from "./files";

test("a selection goes to several formats and sizes at once", async ({ editor, page }) => {
  for (const name of ["a", "b", "c"]) editor.makeScene(`${name}.exr`, 320, name === "a" ? 12 : 13);
  await editor.open(".");
  await page.getByRole("option", { name: "c.exr" }).click({ modifiers: ["Control"] });
  await editor.click("Export");
  await page.getByLabel("Name").fill("*.tiff");
  await page.getByLabel("Colours").selectOption("adobe-rgb");
  await editor.click("Add a format or size");
  const second = page.getByRole("group", { name: "File 2" });
  await second.getByLabel("Name").fill(editor.path("web/*.jpeg"));
  await second.getByLabel("Size").fill("50%");
  await second.getByLabel("Quality").fill("70");
  await second.getByLabel("HDR").selectOption("1000");
  await editor.click("Export");
  await editor.expectTold("Wrote 4 files");
  await page.keyboard.press("Escape");
  await editor.expectTold("Wrote 4 files");
  expect(readdirSync(editor.path("export"))).toEqual(["a.tiff", "c.tiff"]);
  editor.expectWritten("export/c.tiff", "c.exr --output-space adobe-rgb");
  editor.expectWritten("web/a.jpeg", "a.exr --size 50% --quality 70 --peak-nits 1000");
});

test("a sequence goes to frames and to a video", async ({ editor, page }) => {
  for (const frame of [7, 8, 9]) editor.makeScene(`shot.000${frame}.exr`, 320, 5 + frame);
  await editor.open("shot.####.exr");
  await editor.click("Export");
  await page.getByLabel("Name").fill("out.####.png");
  await editor.click("Add a format or size");
  await page.getByLabel("Name").last().fill("out.mp4");
  await page.getByLabel("Size").last().fill("");
  await editor.click("Export");
  await editor.expectTold("Wrote 4 files");
  editor.expectWritten("export/out.0009.png", "shot.0009.exr");
  expect(
    editor.shell("ffprobe -v error -show_entries stream=nb_frames -of csv export/out.mp4").toString(),
  ).toContain("stream,3");
});

test("an export shows its progress, and can be cancelled", async ({ editor, page }) => {
  editor.makeScene("0 a.exr", 1920);
  for (let i = 1; i < 900; i++) linkSync(editor.path("0 a.exr"), editor.path(`${i} a.exr`));
  await editor.open(".");
  await editor.click("Export");
  await page.getByLabel("What").selectOption("all");
  await editor.click("Export");
  await expect(page.getByRole("status").filter({ hasText: "Exporting" })).toContainText(/[1-9]\d* of 900/);
  await editor.click("Cancel");
  await editor.expectTold("Cancelled");
  const written = readdirSync(editor.path("export"));
  expect(written.length).toBeLessThan(900);
  expect(written.filter((name) => !name.endsWith("a.png"))).toEqual([]);
});

test("nothing is replaced without a deliberate answer", async ({ editor, page }) => {
  editor.makeScene();
  mkdirSync(editor.path("export"));
  writeFileSync(editor.path("export/scene.png"), "precious");
  writeFileSync(editor.path("swap.cube"), swappingCube);
  await editor.open("scene.exr", "--look", "gt7", "--stage", "lut file=swap.cube");
  const question = page.getByRole("dialog", { name: /there already/ });
  await editor.click("Export");
  await page.keyboard.press("Enter");
  await expect(question).toContainText("scene.png");
  await page.keyboard.press("Enter");
  await expect(question).toHaveCount(0);
  await page.getByRole("button", { name: "Export" }).last().dblclick();
  await expect(question).toBeVisible();
  expect(editor.read("export/scene.png").toString()).toBe("precious");
  await editor.click("Replace");
  await editor.expectTold("scene.png");
  editor.expectWritten("export/scene.png", "scene.exr --look gt7 --stage 'lut file=swap.cube'");

  const exportShader = async () => {
    for (const name of ["Export", "Shader"]) await editor.click(name);
    await page.getByLabel("Language").selectOption("hlsl");
    await editor.click("Export");
  };
  await exportShader();
  await editor.expectTold("scene.hlsl");
  editor.shell("rm export/scene.hlsl export/scene.png");
  await exportShader();
  await expect(question, "the shader's table is there").toContainText("scene.table0.dds");
  expect(existsSync(editor.path("export/scene.hlsl"))).toBe(false);
});

test("a LUT holds the meter where the screen has it", async ({ editor, page }) => {
  writeFileSync(editor.path("dim.exr"), flatExr({ "": 0.02 }));
  await editor.open("dim.exr", "--stage", "auto_exposure", "--stage", "reinhard");
  for (const name of ["Export", "LUT"]) await editor.click(name);
  await page.getByLabel(/^For/).selectOption("clf");
  await editor.click("Export");
  await editor.expectTold("dim.clf");
  const [throughTable = 0] = editor.rendered("dim.exr --stage 'lut file=export/dim.clf'");
  expect(Math.abs(throughTable - ((await editor.shown())[0] ?? 0))).toBeLessThanOrEqual(1);
});
