import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Red where a channel is at its top, and blue where all three are at zero. */
function withClippingMarked({ data, width }: ImageData): ImageData {
  const marked = data.slice();
  for (let at = 0; at < data.length; at += 4) {
    const brightest = Math.max(data[at] ?? 0, data[at + 1] ?? 0, data[at + 2] ?? 0);
    if (brightest > 0 && brightest < 255) continue;
    marked[at] = brightest;
    marked[at + 1] = 48;
    marked[at + 2] = 255 - brightest;
  }
  return new ImageData(marked, width);
}

export function Pixels(props: {
  pixels: ImageData;
  marksClipping?: boolean;
  name?: string;
  style?: JSX.CSSProperties;
}): JSX.Element {
  const { pixels, marksClipping } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(marksClipping ? withClippingMarked(pixels) : pixels, 0, 0);
  }, [pixels, marksClipping]);
  return (
    <canvas ref={canvas} class={props.name} width={pixels.width} height={pixels.height} style={props.style} />
  );
}
