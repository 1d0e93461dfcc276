// The scopes' pictures, from a sample of the displayed codes.

type Visit = (across: number, r: number, g: number, b: number) => void;

const samplesASide = 256;

function forEachSample({ data, width, height }: ImageData, visit: Visit): void {
  for (let row = 0; row < samplesASide; row++) {
    const line = Math.floor(((row + 0.5) * height) / samplesASide) * width;
    for (let column = 0; column < samplesASide; column++) {
      const at = 4 * (line + Math.floor(((column + 0.5) * width) / samplesASide));
      if (data[at + 3]) visit(column, data[at] ?? 0, data[at + 1] ?? 0, data[at + 2] ?? 0);
    }
  }
}

/** Each channel's count at each code, against the tallest that is not at an end. */
export function histogram(pixels: ImageData): number[][] {
  const counts = [0, 1, 2].map(() => new Array<number>(256).fill(0));
  forEachSample(pixels, (_, ...codes) => {
    for (const [c, channel] of counts.entries()) {
      const code = codes[c] ?? 0;
      channel[code] = (channel[code] ?? 0) + 1;
    }
  });
  const tallest = Math.max(1, ...counts.flatMap((channel) => channel.slice(2, -2)));
  return counts.map((channel) => channel.map((count) => Math.min(Math.sqrt(count / tallest), 1)));
}

/** Light that builds up where samples fall, as on a phosphor. */
function phosphor(
  width: number,
  height: number,
): [ImageData, (x: number, y: number, channel: number, light: number) => void] {
  const image = new ImageData(width, height);
  new Uint32Array(image.data.buffer).fill(0xff000000);
  return [
    image,
    (x, y, channel, light) => {
      const at = 4 * (Math.round(y) * width + Math.round(x)) + channel;
      const now = image.data[at] ?? 0;
      image.data[at] = now + light * (1 - now / 255) + 1;
    },
  ];
}

export function waveform(pixels: ImageData): ImageData {
  const [image, add] = phosphor(samplesASide, 128);
  forEachSample(pixels, (x, r, g, b) => {
    add(x, 127 - (r >> 1), 0, 26);
    add(x, 127 - (g >> 1), 1, 26);
    add(x, 127 - (b >> 1), 2, 30);
  });
  return image;
}

/** Where a colour lies by BT.709's Cb and Cr, from 0 to 1 across and down. */
export function chromaPlace(r: number, g: number, b: number): [number, number] {
  const luma = 0.2126 * r + 0.7152 * g + 0.0722 * b;
  return [0.5 + (0.9 * (b - luma)) / 1.8556 / 255, 0.5 - (0.9 * (r - luma)) / 1.5748 / 255];
}

export function vectorscope(pixels: ImageData): ImageData {
  const side = 160;
  const [image, add] = phosphor(side, side);
  forEachSample(pixels, (_, r, g, b) => {
    const [x, y] = chromaPlace(r, g, b);
    const gain = 22 / Math.max(r, g, b, 1);
    add(x * side, y * side, 0, 6 + gain * r);
    add(x * side, y * side, 1, 6 + gain * g);
    add(x * side, y * side, 2, 6 + gain * b);
  });
  return image;
}
