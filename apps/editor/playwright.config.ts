import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

export const chromium =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
export const chromiumFlags = ["--disable-gpu", "--disable-quic"];

export default defineConfig({
  outputDir: "../../build/editor-tests",
  reporter: "line",
  workers: 1,
  maxFailures: 3,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: chromium, args: chromiumFlags },
  },
  projects: [
    { name: "tests", testMatch: "tests/*.test.ts" },
    { name: "bench", testMatch: "tests/*.bench.ts" },
  ],
});
