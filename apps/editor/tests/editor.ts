// Starts the real program on files in a folder of each test's own.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Page } from "@playwright/test";

const build = fileURLToPath(new URL("../../../build", import.meta.url));
/** Where `tonemill` is. tests/windows.sh gives one that runs the Windows program. */
const programs = process.env.TONEMILL_PROGRAMS ?? build;
export const isNative = programs === build;

export class Program {
  address = "";
  server?: ChildProcess;

  constructor(readonly folder: string) {
    mkdirSync(folder, { recursive: true });
  }

  path(name: string) {
    return join(this.folder, name);
  }

  read(name: string) {
    return readFileSync(this.path(name));
  }

  /** A shell command, with the built programs on the PATH. */
  shell(command: string) {
    return execFileSync("sh", ["-c", command], {
      cwd: this.folder,
      env: { ...process.env, PATH: `${programs}:${build}:${process.env.PATH}` },
      stdio: "pipe",
      maxBuffer: 1 << 28,
    });
  }

  /** As a user would, into the shell of the program's system. */
  paste(command: string) {
    if (isNative) return this.shell(command);
    writeFileSync(this.path("pasted.bat"), command);
    return this.shell("cmd pasted.bat");
  }

  makeScene(name = "scene.exr", width = 480, ev100 = 12) {
    this.shell(
      `make-scene ../raw.exr 160 && tonemill render ../raw.exr --size ${width} --stage 'exposure ev100=${ev100}' -o '${name}'`,
    );
  }

  /** The RGB bytes that the command line renders, as ffmpeg decodes them. */
  rendered(options: string) {
    return this.shell(
      `tonemill render ${options} -o ../expected.png && ffmpeg -v error -i ../expected.png -f rawvideo -pix_fmt rgb24 -`,
    );
  }

  /** Whether a file is, byte for byte, what the command line writes. */
  expectWritten(name: string, options: string) {
    const expected = `../typed${extname(name)}`;
    this.shell(`tonemill render ${options} -o ${expected}`);
    expect(this.read(name).equals(this.read(expected)), name).toBe(true);
  }

  async crash() {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
  }

  async serve(...args: string[]) {
    const server = spawn(join(programs, "tonemill"), ["edit", "--no-browser", ...args], {
      cwd: this.folder,
      env: { ...process.env, XDG_STATE_HOME: this.path("../state"), LOCALAPPDATA: this.path("../state") },
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.server = server;
    [this.address] = await once(createInterface(server.stdout), "line");
  }

  async stop() {
    if (this.server?.kill("SIGINT")) expect(await once(this.server, "exit")).toEqual([0, null]);
  }
}

/** The program with its page. */
export class Editor extends Program {
  constructor(
    readonly page: Page,
    folder: string,
  ) {
    super(folder);
  }

  async open(...args: string[]) {
    await this.serve(...args);
    await this.page.goto(this.address);
    await this.settled();
  }

  async openStages(...args: string[]) {
    await this.open(...args);
    await this.click("Stages");
  }

  async openFile(name: string) {
    await this.click("Open");
    await this.click(name);
  }

  async save(name: string) {
    await this.click("Save look");
    await this.page.getByLabel("Name").fill(name);
    await this.click("Save");
  }

  async expectTold(text: string | RegExp) {
    await expect(this.page.getByRole("log")).toContainText(text);
  }

  async settled() {
    await expect(this.page.getByLabel("The picture")).toHaveAttribute("aria-busy", "false");
  }

  /** The RGB bytes on the screen. */
  async shown(name = "detail") {
    const rgba = await this.page.locator(`canvas.${name}`).evaluate((canvas: HTMLCanvasElement) => {
      const { data } = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) ?? {
        data: [],
      };
      return Array.from(data, (byte) => String.fromCharCode(byte)).join("");
    });
    return Buffer.from(Buffer.from(rgba, "latin1").filter((_, at) => at % 4 < 3));
  }

  /** Waits for the screen to hold, byte for byte, what the command line renders. */
  async expectShown(options: string) {
    const expected = this.rendered(options);
    await expect.poll(async () => expected.equals(await this.shown())).toBe(true);
  }

  async type(label: string, value: string) {
    await this.page.getByLabel(`${label} value`, { exact: true }).fill(value);
    await this.page.keyboard.press("Enter");
  }

  async click(name: string) {
    await this.page.getByRole("button", { name, exact: true }).last().click();
  }

  async addStage(search: string) {
    await this.click("Add stage");
    await this.page.getByLabel("Search the stages").fill(search);
    await this.page.keyboard.press("Enter");
  }

  async drop(files: Record<string, Buffer | string>) {
    const dataTransfer = await this.page.evaluateHandle(
      (contents) => {
        const transfer = new DataTransfer();
        for (const [name, content] of contents)
          transfer.items.add(
            new File([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))], name),
          );
        return transfer;
      },
      Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")] as const),
    );
    await this.page.dispatchEvent("body", "drop", { dataTransfer });
  }
}

export const test = base.extend<{ editor: Editor }>({
  editor: async ({ page }, use, info) => {
    const faults: Error[] = [];
    page.on("pageerror", (fault) => faults.push(fault));
    const editor = new Editor(page, info.outputPath("opened"));
    await use(editor);
    await page.close();
    await editor.stop();
    expect(faults).toEqual([]);
  },
});
