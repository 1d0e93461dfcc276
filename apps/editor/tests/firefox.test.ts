// The main flow in the system's Firefox. Playwright drives only its own build, so this uses WebDriver BiDi.

import { execFileSync } from "node:child_process";
import { expect, test } from "@playwright/test";
import { launch } from "puppeteer-core";
import { isNative, Program } from "./editor";

test("Firefox opens, grades, saves and exports a picture", async () => {
  test.skip(!isNative, "the page is the same on every system");
  const editor = new Program(test.info().outputPath("opened"));
  editor.makeScene();
  await editor.serve();
  const executablePath = execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim();
  const browser = await launch({
    browser: "firefox",
    executablePath,
    defaultViewport: { width: 1280, height: 720 },
  });
  try {
    const page = await browser.newPage();
    const click = (name: string, within = "") =>
      page.locator(`::-p-xpath(${within}//button[normalize-space()="${name}"])`).click();
    const told = (text: string) => page.waitForSelector(`[role=log] ::-p-text(${text})`);
    await page.goto(editor.address);
    await click("scene.exr");
    await page.locator('[aria-label="Exposure value"]').fill("1.5");
    await page.keyboard.press("Enter");
    const options = "scene.exr --set exposure.stops=1.5";
    const expected = editor.rendered(options);
    const shown = () =>
      page.$eval("canvas.detail", (canvas) =>
        canvas
          .getContext("2d")
          ?.getImageData(0, 0, canvas.width, canvas.height)
          .data.filter((_, at) => at % 4 < 3)
          .join(),
      );
    await expect.poll(async () => (await shown()) === expected.join()).toBe(true);
    await click("Save look");
    await click("Save", "//dialog");
    await told("scene.toml");
    await click("Export");
    await click("Export", "//dialog");
    await told("scene.png");
    editor.expectWritten("export/scene.png", options);
    editor.expectWritten("export/scene.png", "scene.exr --look scene.toml");
  } finally {
    await browser.close();
    await editor.stop();
  }
});
