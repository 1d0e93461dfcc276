import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { expect } from "@playwright/test";
import { type Editor, test } from "./editor";
import { flatExr, swappingCube } from "./files";

function send(address: string, headers: Record<string, string> = {}, body?: string) {
  return new Promise<{ status?: number; text: string }>((resolve, reject) => {
    const sent = request(
      address,
      { method: body === undefined ? "GET" : "POST", headers, agent: false },
      async (response) => {
        resolve({ status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() });
      },
    );
    sent.on("error", reject).end(body);
  });
}

const api = (editor: Editor, what: string) => editor.address.replace("/?", `/api/${what}?`);

test("only the page that was opened is answered", async ({ editor }) => {
  writeFileSync(editor.path("a.exr"), flatExr({ "": 1 }));
  await editor.serve("a.exr");
  const { origin, port } = new URL(editor.address);
  expect(editor.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{32}$/);
  expect((await send(api(editor, "start"), { Origin: origin }, "{}")).status).toBe(200);
  for (const [address, headers] of [
    [`${origin}/api/start`, {}],
    [`${origin}/api/start?token=${"0".repeat(32)}`, {}],
    [api(editor, "start"), { Host: `other.test:${port}` }],
    [api(editor, "start"), { Origin: "http://other.test" }],
    [api(editor, "start"), { Origin: "null" }],
  ] as const) {
    expect((await send(address, headers, "{}")).status).toBe(403);
  }
  expect((await send(`${origin}/`)).status).toBe(403);
  expect(
    (
      await send(
        `${api(editor, "upload")}&drop=${"a".repeat(32)}&name=a.exr`,
        { "Content-Length": String(2 ** 31 + 1) },
        "",
      )
    ).text,
  ).toContain("limit of 2048 MiB");
  expect((await send(api(editor, "view"), {}, "[".repeat(100000))).text).toContain("nested too deeply");
});

test("no file outside the opened folder is reached", async ({ editor }) => {
  writeFileSync(editor.path("a.exr"), flatExr({ "": 1 }));
  writeFileSync(editor.path("../out.exr"), flatExr({ "": 1 }));
  writeFileSync(editor.path("../out.cube"), swappingCube);
  symlinkSync("..", editor.path("link"));
  writeFileSync(editor.path("look.toml"), "version = 1\n[[stage]]\ntype = 'lut'\nfile = '../out.cube'\n");
  writeFileSync(
    editor.path("inner.ctf"),
    `<ProcessList id="a" version="1.3"><Reference inBitDepth="32f" outBitDepth="32f" path="${editor.path("../out.cube")}"/></ProcessList>`,
  );
  await editor.serve("a.exr");
  const look = (file?: string) => ({
    steps: file ? [{ type: "lut", id: "lut", settings: { values: { file } } }] : [],
  });
  const shown = { path: editor.path("a.exr"), look: look() };
  const work = { ...shown, folder: editor.folder };
  const outside = editor.path("../out.exr");
  const pictures = (folder: string, name: string) => ({
    work,
    paths: [work.path],
    folder,
    deliveries: [{ name }],
  });
  for (const [what, asked] of [
    ["list", { name: `${editor.folder}/..` }],
    ["pictures", { name: editor.path("link") }],
    ["open", { work, paths: [editor.path("link/out.exr")] }],
    ["open", { work, paths: [editor.path("look.toml")] }],
    ["pulse", { path: outside }],
    ["adapt", { sequence: editor.path("../out.#.exr") }],
    ["thumbnail", { work, path: outside }],
    ["view", { shown: { ...shown, path: outside } }],
    ["view", { shown: { ...shown, look: look(editor.path("link/out.cube")) } }],
    ["view", { shown: { ...shown, look: look(editor.path("inner.ctf")) } }],
    ["exportPictures", pictures(editor.path("link"), "new.png")],
    ["exportPictures", pictures(editor.folder, "none/../link/new.png")],
    ["exportTable", { shown, target: "unreal", path: editor.path("link/new.png") }],
    ["save", { work, path: `${editor.folder}-twin.toml` }],
  ] as const) {
    expect((await send(api(editor, what), {}, JSON.stringify(asked))).text, JSON.stringify(asked)).toContain(
      "outside the folders",
    );
  }
  expect(
    (
      await send(
        `${api(editor, "upload")}&drop=${"a".repeat(32)}&name=${encodeURIComponent("../../new.png")}`,
        {},
        "a",
      )
    ).text,
  ).toMatch(/dropped[/\\]+a{32}[/\\]+new.png/);
  expect(existsSync(editor.path("../new.png"))).toBe(false);
});

test("names stay text", async ({ editor, page }) => {
  const name = `<img src=x onerror="document.title=1">'$(touch x)`;
  writeFileSync(editor.path(`${name}.exr`), flatExr({ "": 1, "<i>layer</i>.": 2 }));
  await editor.open(`${name}.exr`);
  await page.getByLabel("Layer").selectOption("<i>layer</i>");
  await editor.click("Copy command");
  await expect(page.getByRole("log")).toContainText("Copied");
  editor.shell(await page.evaluate(() => navigator.clipboard.readText()));
  await editor.click("Open");
  await expect(page.getByRole("dialog")).toContainText(`${name}-graded.png`);
  await expect(page.locator("img, i")).toHaveCount(0);
  expect(existsSync(editor.path("x"))).toBe(false);
});
