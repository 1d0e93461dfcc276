// Small files of other programs' kinds.

const ints = (...numbers: number[]) => Buffer.from(Int32Array.from(numbers).buffer);
const floats = (...numbers: number[]) => Buffer.from(Float32Array.from(numbers).buffer);

/** An uncompressed OpenEXR of 8 x 1 pixels, with one grey in each layer. The layer A is alpha. */
export function flatExr(layers: Record<string, number>, texts: Record<string, string> = {}) {
  const channels = Object.entries(layers)
    .flatMap(([layer, grey]) =>
      (layer === "A" ? [""] : ["R", "G", "B"]).map((name) => ({ name: layer + name, grey })),
    )
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const attribute = (name: string, type: string, value: Buffer) =>
    Buffer.concat([Buffer.from(`${name}\0${type}\0`), ints(value.length), value]);
  const list = channels.flatMap(({ name }) => [Buffer.from(`${name}\0`), ints(2, 0, 1, 1)]);
  const header = Buffer.concat([
    ints(20000630, 2),
    attribute("channels", "chlist", Buffer.concat([...list, Buffer.of(0)])),
    attribute("compression", "compression", Buffer.of(0)),
    ...["dataWindow", "displayWindow"].map((name) => attribute(name, "box2i", ints(0, 0, 7, 0))),
    ...Object.entries(texts).map(([name, text]) => attribute(name, "string", Buffer.from(text))),
    Buffer.of(0),
  ]);
  const line = floats(...channels.flatMap(({ grey }) => Array(8).fill(grey)));
  return Buffer.concat([header, ints(header.length + 8, 0), ints(0, line.length), line]);
}

/** The contrast runs from 1 at midnight to 2 at noon. */
export const drawParameters = `<gparam><game>Sekiro</game><unk0D>True</unk0D><unk40>0</unk40><unk50>0</unk50>
<groups><group name1="Tone Map[Yebis]" name2=""><param name1="GS Presents - ToneMap-ReinhardContrast" name2="" type="Float">
<value id="0" timeOfDay="0">1</value><value id="0" timeOfDay="12">2</value></param></group></groups>
<unk3s><unk3 group_index="0" unk0C="1"><value_id>0</value_id></unk3></unk3s></gparam>`;

/** A Corona render with two lights. */
export const coronaRoom = flatExr(
  { "": 0.05, "Sun.": 0.1, "Lamp.": 0.2, "Depth.": 0.3 },
  { "corona.elements": '"Sun|Sun|LightSelect|", "Lamp|Lamp|LightSelect|", "Depth|Depth|ZDepth|"' },
);

export const swappingCube = "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";
