// Succeeds if the editor at an address shows its picture. tests/install.sh calls it.

import { chromium } from "@playwright/test";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
try {
  const page = await browser.newPage();
  await page.goto(process.argv[2]);
  await page.locator("canvas.detail").waitFor();
} finally {
  await browser.close();
}
