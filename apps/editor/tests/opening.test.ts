// Folders, sequences and clips, dropped files, and files that need an answer.

import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./editor";
import { flatExr } from "./files";

test("a folder has one look, with each picture's own settings on top", async ({ editor, page }) => {
  editor.makeScene("view 2.exr", 320, 12);
  editor.makeScene("view 10.exr", 400, 13);
  await editor.open(".");
  const cells = page.getByRole("listbox").getByRole("option");
  await expect(cells).toHaveText(["view 2.exr", "view 10.exr"]);
  await cells.last().click();
  await editor.type("Exposure", "1");
  await editor.type("This picture's exposure", "-2");
  await editor.click("Crop");
  const handle = await page.locator("[data-handle=se]").boundingBox();
  await page.mouse.move((handle?.x ?? 0) + 4, (handle?.y ?? 0) + 4);
  await page.mouse.down();
  await page.mouse.move((handle?.x ?? 0) - 96, (handle?.y ?? 0) - 21);
  await page.mouse.up();
  const size = (await page.locator("output.notes").innerText()).replace(" × ", "x");
  expect(size).toMatch(/^3\d\dx2[01]\d$/);
  await editor.click("Done");
  await editor.expectShown(`'view 10.exr' --set exposure.stops=-1 --crop ${size}+0+0`);
  await editor.save("set.toml");
  await editor.expectTold("set.toml");
  await editor.expectShown("'view 10.exr' --look set.toml");
  await page.getByRole("listbox").press("ArrowLeft");
  await editor.expectShown("'view 2.exr' --set exposure.stops=1");
  await editor.expectShown("'view 2.exr' --look set.toml");
  editor.makeScene("late.exr", 320, 12);
  await expect(cells).toHaveCount(3);
});

test("each file has its own look until one is chosen", async ({ editor, page }) => {
  editor.makeScene();
  editor.shell(
    "tonemill render scene.exr -o photo.png && tonemill render scene.exr --peak-nits 1000 -o shot.png",
  );
  await editor.open("shot.png");
  await editor.expectShown("shot.png");
  await expect(page.getByRole("banner")).not.toContainText("m²");
  await page.getByRole("option", { name: "photo.png" }).click();
  await editor.expectShown("photo.png");
  await editor.click("reinhard");
  await editor.openFile("scene.exr");
  await editor.expectShown("scene.exr --look reinhard");
  await editor.click("The file's own");
  await editor.expectShown("scene.exr");
});

test("a thousand images make only the cells that are in sight", async ({ editor, page }) => {
  writeFileSync(editor.path("0 a.exr"), flatExr({ "": 1 }));
  for (let i = 1; i < 1000; i++) linkSync(editor.path("0 a.exr"), editor.path(`${i} a.exr`));
  await editor.open(".");
  await page.getByRole("listbox").press("End");
  await expect(page).toHaveTitle(/999 a.exr/);
  expect(await page.getByRole("listbox").getByRole("option").count()).toBeLessThan(20);
});

test("a sequence plays with the adaptation that a render of it has", async ({ editor, page }) => {
  editor.makeScene("frame_1.exr", 320, 12);
  editor.makeScene("frame_2.exr", 320, 15);
  const look = "--stage auto_exposure --stage gt7";
  await editor.open("frame_1.exr", ...look.split(" "));
  await editor.click("Play");
  await expect(page).toHaveTitle(/frame_2/);
  await editor.click("Pause");
  await page.getByLabel("Frame", { exact: true }).fill("1");
  editor.shell(`tonemill render frame_#.exr ${look} -o ../played.#.png`);
  const played = editor.shell("ffmpeg -v error -i ../played.2.png -f rawvideo -pix_fmt rgb24 -");
  expect(played.equals(editor.rendered(`frame_2.exr ${look}`))).toBe(false);
  await expect.poll(async () => played.equals(await editor.shown())).toBe(true);
});

test("a clip opens, and any of its frames is the command line's", async ({ editor }) => {
  editor.shell("ffmpeg -v error -f lavfi -i testsrc2=s=320x180:r=10:d=2 -color_trc smpte2084 clip.mp4");
  await editor.open("clip.mp4");
  await editor.expectShown("clip.mp4");
  await editor.type("Time", "1.5");
  await editor.expectShown("clip.mp4 --at 1.5");
});

test("a rewritten file is shown again, and bad files keep the work", async ({ editor, page }) => {
  editor.makeScene("shot.exr", 320, 12);
  await editor.open("shot.exr");
  await editor.type("Exposure", "1");
  const options = "shot.exr --set exposure.stops=1";
  await editor.expectShown(options);
  writeFileSync(editor.path("shot.exr"), editor.read("shot.exr").subarray(0, 2000));
  await expect(page.getByRole("alert")).toContainText("truncated");
  editor.makeScene("shot.exr", 400, 10);
  await editor.expectShown(options);
  await editor.drop({ "bad.toml": "version = 1\n[[stage]]\ntype = 'gt8'" });
  await expect(page.getByRole("alert")).toContainText("line 3");
  await editor.expectShown(options);
});

test("dropped pictures fill the strip, and a dropped strip is a LUT", async ({ editor, page }) => {
  editor.makeScene();
  await editor.open("scene.exr");
  await editor.drop({ "one.exr": editor.read("scene.exr"), "two.exr": flatExr({ "": 1 }) });
  await expect(page.getByRole("listbox").getByRole("option")).toHaveText(["one.exr", "two.exr"]);
  await editor.click("Copy command");
  await editor.expectTold("render ./one.exr");
  editor.shell("tonemill bake --stage 'saturation amount=0' --target unreal -o ../grey.png");
  await editor.drop({ "grey.png": editor.read("../grey.png") });
  await editor.expectShown("scene.exr --look gt7 --stage 'lut file=../grey.png'");
});

test("a missing LUT and an unclear layer are cured by a button", async ({ editor, page }) => {
  writeFileSync(editor.path("passes.exr"), flatExr({ "left.": 0.1, "right.": 0.5 }));
  await editor.serve("passes.exr");
  await page.goto(editor.address);
  await expect(page.getByRole("alert")).not.toContainText("--");
  await editor.click("Show right");
  await editor.expectShown("passes.exr --layer right");

  mkdirSync(editor.path("tables"));
  writeFileSync(editor.path("tables/dark.cube"), "LUT_1D_SIZE 2\n0 0 0\n0.5 0.5 0.5\n");
  writeFileSync(
    editor.path("graded.conf"),
    'Bool colorMap.lut.enable = true\nString colorMap.lut.path = "C:/LUTs/dark.cube"\n',
  );
  await editor.openFile("graded.conf");
  await expect(page.getByRole("alert")).not.toContainText("--");
  for (const name of ["Find the LUT…", "tables", "dark.cube"]) await editor.click(name);
  await editor.expectShown("passes.exr --layer right --look graded.conf --lut-dir tables");
});
