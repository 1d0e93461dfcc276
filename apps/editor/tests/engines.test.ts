// Exported shaders, run in a browser: three.js, plain WebGL 2, which is GLES 3, and WebGPU.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, type Page, test } from "@playwright/test";
import { chromium, chromiumFlags } from "../playwright.config";
import { isNative, Program } from "./editor";

const flags = ["--enable-unsafe-swiftshader", "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];
test.use({ launchOptions: { executablePath: chromium, args: [...chromiumFlags, ...flags] } });
test.skip(!isNative, "the shaders are the same on every system");

const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const [width, height] = [160, 90];
const lens =
  "--stage auto_exposure --stage 'white_balance temperature=5000' --stage bloom --stage vignette --stage chromatic_aberration --stage gt7";

/** A scene, and a page whose files all come from the test. Its light runs from the bottom row up. */
async function stage(page: Page) {
  const program = new Program(test.info().outputPath("opened"));
  program.makeScene("scene.pfm", width, 11);
  const file = program.read("scene.pfm");
  const light = [...new Float32Array(Uint8Array.from(file.subarray(-12 * width * height)).buffer)];
  const imports = { three: "/three/build/three.module.js", "three/addons/": "/three/examples/jsm/" };
  writeFileSync(
    program.path("index.html"),
    `<script type="importmap">${JSON.stringify({ imports })}</script>`,
  );
  writeFileSync(program.path("engines.js"), readFileSync(here("engines.js")));
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill({
      path: pathname.startsWith("/three/") ? here(`../node_modules${pathname}`) : program.path(pathname),
    });
  });
  await page.goto("http://localhost/index.html");

  /** The largest difference in codes from the reference back end. */
  const compare = async (engine: string, file: string, look: string, parameters = {}) => {
    const shown: number[] = await page.evaluate(
      async ([engine, job]) => (await import(`${location.origin}/engines.js`))[engine](job),
      [engine, { file: `/${file}`, light, width, height, parameters }] as const,
    );
    const expected = program.rendered(`scene.pfm ${look} --backend reference --depth 8`);
    expect(shown).toHaveLength(expected.length);
    return Math.max(...shown.map((code, i) => Math.abs(code - (expected[i] ?? 0))));
  };
  return { program, compare };
}

test("three.js draws a pointwise look, and a spatial one with its sliders", async ({ page }) => {
  const { program, compare } = await stage(page);
  program.shell("tonemill shader --look aces2 --lang threejs -o aces.js");
  expect(await compare("three", "aces.js", "--look aces2")).toBeLessThanOrEqual(1);
  program.shell(`tonemill shader ${lens} --lang threejs --size ${width}x${height} -o lens.js`);
  const parameters = { "white_balance.temperature": 8000 };
  expect(
    await compare("three", "lens.js", `${lens} --set white_balance.temperature=8000`, parameters),
  ).toBeLessThanOrEqual(2);
});

test("a GLSL function with a table runs on GLES 3", async ({ page }) => {
  const { program, compare } = await stage(page);
  program.shell("tonemill bake --look gt7 --target cube --shaper log -o gt7.cube");
  const look = "--stage 'lut file=gt7.cube' --set output.dither=none";
  program.shell(`tonemill shader ${look} --lang glsl -o table.glsl`);
  expect(await compare("gles", "table.glsl", look)).toBeLessThanOrEqual(1);
});

test("WGSL passes run in WebGPU", async ({ page }) => {
  const { program, compare } = await stage(page);
  const look = `${lens} --stage 'glare before=gt7'`;
  program.shell(`tonemill shader ${look} --lang wgsl --size ${width}x${height} -o lens.wgsl`);
  expect(await compare("webgpu", "lens.wgsl", look)).toBeLessThanOrEqual(2);
});
