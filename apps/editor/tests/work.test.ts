// The work is never lost, and what is saved is what was shown.

import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { Editor, test } from "./editor";
import { coronaRoom, drawParameters } from "./files";

test("a second tab, a reload and the next start all have the work", async ({ editor, page, context }) => {
  editor.makeScene();
  await editor.open("scene.exr");
  const second = new Editor(await context.newPage(), editor.folder);
  await second.page.goto(editor.address);
  await second.type("Exposure", "1");
  await editor.expectShown("scene.exr --set exposure.stops=1");
  const kept = second.page.waitForResponse("**/api/keep?*");
  await second.type("Exposure", "-1");
  await kept;
  await page.reload();
  await editor.expectShown("scene.exr --set exposure.stops=-1");

  await editor.crash();
  await editor.open("scene.exr");
  await editor.expectShown("scene.exr");
  await editor.click("Restore it");
  await editor.expectShown("scene.exr --set exposure.stops=-1");
});

test("the start page opens files, the example and recent work, and the program ends after its last page", async ({
  editor,
  page,
}) => {
  editor.makeScene();
  await editor.serve();
  await page.goto(editor.address);
  await editor.click("scene.exr");
  const kept = page.waitForResponse(
    (response) => response.url().includes("keep") && !response.request().postDataJSON().work.isSaved,
  );
  await editor.type("Exposure", "1");
  await kept;
  await editor.stop();

  await editor.serve();
  await page.goto(editor.address);
  await page.getByRole("button", { name: "scene.exr unsaved changes" }).first().click();
  await editor.expectShown("scene.exr --set exposure.stops=1");
  await editor.click("Undo");
  await editor.click("Try the example scene");
  await editor.settled();
  await expect(page).toHaveTitle(/sunset.exr/);
  await page.goto("about:blank");
  if (editor.server) expect(await once(editor.server, "exit")).toEqual([0, null]);
});

test("lights, the layer and the space are saved, in a look and in Corona's settings", async ({
  editor,
  page,
}) => {
  writeFileSync(editor.path("room.cxr"), coronaRoom);
  const settings = "Int unrelated.thing = 7\nFloat colorMap.simpleExposure = 1\n";
  writeFileSync(editor.path("bright.conf"), settings);
  await editor.open("room.cxr");
  await editor.expectShown("room.cxr");
  await editor.type("Lamp intensity", "3");
  await expect(page.getByLabel("Layer")).toHaveValue("LightMix");
  await expect(page.getByRole("banner")).toContainText("not saved");
  await editor.openFile("bright.conf");
  await editor.expectShown(
    "room.cxr --look bright.conf --element LightMix --corona 'FloatArray colorMap.lightmixIntensities = 1, 3'",
  );
  await editor.save("bright.conf");
  await editor.click("Replace");
  await editor.expectTold("bright.conf");
  expect(editor.read("bright.conf").toString()).toContain("Int unrelated.thing = 7");
  await editor.expectShown("room.cxr --look bright.conf");

  await page.getByLabel("Space").selectOption("acescg");
  await page.getByLabel("Layer").selectOption("Sun");
  await editor.save("room.toml");
  await editor.expectTold("room.toml");
  await editor.expectShown("room.cxr --look room.toml");
  await editor.expectShown("room.cxr --look bright.conf --element Sun --input-space acescg");
  await page.getByLabel("Layer").selectOption("Depth");
  await editor.expectShown("room.cxr --element Depth --input-space acescg");
});

test("a game's files are dropped together, the hour keeps the user's changes, and the mod is saved", async ({
  editor,
  page,
}) => {
  editor.makeScene();
  await editor.openStages("scene.exr");
  await editor.drop({
    "m11_00_0000.gparam.xml": drawParameters,
    "default.gparam.xml": drawParameters.replace(">2<", ">3<"),
  });
  await editor.click("Sekiro");
  await editor.type("input-scale stops", "1");
  await editor.type("Hour", "3");
  writeFileSync(editor.path("map.gparam.xml"), drawParameters);
  await editor.expectShown(
    "scene.exr --look map.gparam.xml --game sekiro --hour 3 --set input-scale.stops=1 --depth 8",
  );
  await editor.save("same.gparam.xml");
  await editor.expectTold("same.gparam.xml");
  expect(editor.read("same.gparam.xml").toString()).toBe(drawParameters);
  await expect(page.getByRole("banner"), "the look itself has not been saved").toContainText("not saved");
});

test("what is shown, exported, saved and copied are all the command line's picture", async ({
  editor,
  page,
}) => {
  editor.makeScene();
  await editor.open("scene.exr");
  await editor.type("Exposure", "0.5");
  await editor.type("Bloom", "0.2");
  const options = "scene.exr --stage 'exposure stops=0.5' --stage 'bloom intensity=0.2' --stage gt7";
  await editor.expectShown(options);
  await page.keyboard.press("Control+e");
  await page.keyboard.press("Enter");
  await editor.expectTold("scene.png");
  editor.expectWritten("export/scene.png", options);
  await page.keyboard.press("Control+s");
  await page.keyboard.press("Enter");
  await editor.expectTold("scene.toml");
  await editor.expectShown("scene.exr --look scene.toml");
  await editor.click("Copy command");
  await editor.expectTold("Copied");
  editor.paste(await page.evaluate(() => navigator.clipboard.readText()));
  editor.expectWritten("scene-graded.png", options);
});
