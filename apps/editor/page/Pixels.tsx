import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export function Pixels(props: { pixels: ImageData; name?: string; style?: JSX.CSSProperties }): JSX.Element {
  const { pixels } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(pixels, 0, 0);
  }, [pixels]);
  return (
    <canvas ref={canvas} class={props.name} width={pixels.width} height={pixels.height} style={props.style} />
  );
}
