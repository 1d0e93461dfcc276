import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask, catalogue } from "../api";
import { IconButton } from "../Icon";
import { report } from "../messages";
import { inFolder } from "../paths";
import { progress, pulse } from "../pipeline";
import type { Delivery, FormatInfo, Remark } from "../protocol";
import { frames, inHand, pictures, selection } from "../strip";
import { work } from "../work";
import { showDialog } from "./Dialog";
import { LutForm, ShaderForm } from "./ExportTable";
import { chooseFile, usualFolder } from "./FileBrowser";
import { endingOf, Menu, numberOrNull, Text, WriteForm, withEnding } from "./WriteForm";

type Row = Record<"name" | "size" | "quality" | "space" | "peak", string>;

/** They stay for the next export. */
const rows = signal<Row[]>([{ name: "*.png", size: "", quality: "", space: "", peak: "" }]);
const chosenFolder = signal({ work: "", folder: "" });

const formatNames: Record<string, string> = {
  ".jpg": "JPEG",
  ".tif": "TIFF",
  ".webp": "WebP",
  ".jxl": "JPEG XL",
  ".mp4": "MP4 video",
  ".mov": "ProRes video",
};
const otherEndings: Record<string, string> = { ".jpeg": ".jpg", ".tiff": ".tif" };

function formatOf(name: string): FormatInfo | undefined {
  return catalogue.formats.find(
    ({ extension }) => extension === (otherEndings[endingOf(name)] ?? endingOf(name)),
  );
}

function deliveryOf({ name, size, quality, space, peak }: Row): Delivery {
  const format = formatOf(name);
  return {
    name: endingOf(name) ? name : `${name}.png`,
    size: size.trim() || null,
    quality: format?.hasQuality ? numberOrNull(quality) : null,
    space: space || null,
    peakNits: numberOrNull(peak),
  };
}

/** A video, or a name with a frame's number in it, can only mean the whole sequence. */
const needsSequence = ({ name }: Row): boolean => (formatOf(name)?.isVideo ?? false) || /##|%0\dd/.test(name);

function FileRow({ row, index, canBeVideo }: { row: Row; index: number; canBeVideo: boolean }): JSX.Element {
  const change = (changes: Partial<Row>): void => {
    rows.value = rows.value.with(index, { ...row, ...changes });
  };
  const format = formatOf(row.name);
  const formats = catalogue.formats.filter(({ isVideo }) => canBeVideo || !isVideo);
  const spaces: [string, string][] = [
    ["", "sRGB"],
    ["display-p3", "Display P3"],
    ["adobe-rgb", "Adobe RGB"],
    ["prophoto", "ProPhoto"],
  ];
  return (
    <fieldset class="fields" aria-label={`File ${index + 1}`}>
      <Text isFirst={index === 0} label="Name" value={row.name} onChange={(name) => change({ name })} />
      <Menu
        label="Format"
        value={format?.extension ?? ""}
        onChange={(ending) => change({ name: withEnding(row.name, ending) })}
        choices={formats.map(({ extension }) => [
          extension,
          formatNames[extension] ?? extension.slice(1).toUpperCase(),
        ])}
      />
      <Text label="Size" placeholder="full" value={row.size} onChange={(size) => change({ size })} />
      <Text
        label="Quality"
        placeholder="usual"
        pattern="\d*"
        disabled={!format?.hasQuality}
        value={row.quality}
        onChange={(quality) => change({ quality })}
      />
      <Menu
        label="Colours"
        value={row.space}
        choices={spaces.slice(0, format?.takesProfiles ? undefined : 2)}
        onChange={(space) => change({ space })}
      />
      <Menu
        label="HDR"
        value={row.peak}
        onChange={(peak) => change({ peak })}
        choices={[
          ["", "As seen"],
          ["0", "SDR"],
          ...["600", "1000", "1600", "4000"].map((nits): [string, string] => [nits, `${nits} cd/m²`]),
        ]}
      />
      <IconButton
        icon="close"
        label={`Remove file ${index + 1}`}
        disabled={rows.value.length === 1}
        onClick={() => {
          rows.value = rows.value.toSpliced(index, 1);
        }}
      />
    </fieldset>
  );
}

function PicturesForm({ folder, done }: { folder: string; done: (remarks: Remark[]) => void }): JSX.Element {
  const { path } = work.value;
  const sequence = inHand.value?.isClip ? path : inHand.value?.sequence;
  const stills = pictures.value.filter(({ isClip }) => !isClip).map((each) => each.path);
  const scopes: [string, string][] = [["one", sequence ? "This frame" : "This picture"]];
  if (selection.value.length > 1)
    scopes.push(["selection", `The ${selection.value.length} selected pictures`]);
  if (sequence)
    scopes.push([
      "sequence",
      inHand.value?.isClip ? "The whole clip" : `The sequence of ${frames.value.length} frames`,
    ]);
  if (stills.length > 1) scopes.push(["all", `All ${stills.length} pictures, each by itself`]);
  const [chosen, setChosen] = useState(selection.value.length > 1 ? "selection" : "one");
  const scope = sequence && rows.value.some(needsSequence) ? "sequence" : chosen;

  const write = (replaces: string[]) =>
    ask("exportPictures", {
      work: work.value,
      paths: { selection: selection.value, all: stills }[scope] ?? [path],
      sequence: scope === "sequence" ? sequence : null,
      folder,
      deliveries: rows.value.map(deliveryOf),
      replaces,
    });
  const follow = (): void => {
    done([]);
    progress.value = { verb: "Exporting", done: 0, total: 1, isRunning: true, remarks: [] };
    pulse().catch(() => undefined);
  };
  const add = (): void => {
    rows.value = [
      ...rows.value,
      { name: `*-${rows.value.length + 1}.jpg`, size: "1920", quality: "", space: "", peak: "" },
    ];
  };
  return (
    <WriteForm verb="Export" write={write} done={follow}>
      <Menu label="What" value={scope} choices={scopes} onChange={setChosen} />
      {rows.value.map((row, index) => (
        <FileRow key={index} row={row} index={index} canBeVideo={Boolean(sequence)} />
      ))}
      <div class="row">
        <button type="button" onClick={add}>
          Add a format or size
        </button>
        <p class="hint">* is each picture's own name. A size is a width, such as 1920, or x1080 or 50%.</p>
      </div>
    </WriteForm>
  );
}

const forms = { Pictures: PicturesForm, LUT: LutForm, Shader: ShaderForm };

function ExportForms({ done }: { done: (remarks: Remark[]) => void }): JSX.Element {
  const [kind, setKind] = useState<keyof typeof forms>("Pictures");
  const folder =
    chosenFolder.value.work === work.value.id ? chosenFolder.value.folder : inFolder(usualFolder(), "export");
  const setFolder = (next: string | null): void => {
    if (next !== null) chosenFolder.value = { work: work.value.id, folder: next };
  };
  const Form = forms[kind];
  return (
    <>
      <div class="row">
        {(Object.keys(forms) as (keyof typeof forms)[]).map((name) => (
          <button
            type="button"
            class="tab"
            key={name}
            aria-pressed={kind === name}
            onClick={() => setKind(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="fields">
        <Text label="Into the folder" value={folder} onChange={setFolder} />
        <button
          type="button"
          onClick={async () => setFolder(await chooseFile("Choose a folder to export into", true))}
        >
          Choose…
        </button>
      </div>
      <Form folder={inFolder(usualFolder(), folder)} done={done} />
    </>
  );
}

export async function exportSomething(): Promise<void> {
  const remarks = await showDialog<Remark[]>("Export", (done) => <ExportForms done={done} />);
  if (remarks?.length) report(remarks);
}
