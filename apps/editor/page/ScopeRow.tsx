import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Pixels } from "./Pixels";
import { overview, toneCurve } from "./pipeline";
import { chromaPlace, histogram, vectorscope, waveform } from "./scopes";

const redrawMs = 250;
const channelNames = ["red", "green", "blue"];
const targets: Record<string, [number, number, number]> = {
  R: [1, 0, 0],
  Y: [1, 1, 0],
  G: [0, 1, 0],
  C: [0, 1, 1],
  B: [0, 0, 1],
  M: [1, 0, 1],
};

function Graph({
  channels,
  isFilled,
  grid,
}: {
  channels: number[][];
  isFilled?: boolean;
  grid: string;
}): JSX.Element {
  return (
    <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
      <path class="grid" d={grid} />
      {channels.map((heights, c) => {
        const line = heights
          .map((y, i) => `${((100 * i) / (heights.length - 1)).toFixed(1)},${(99 - 98 * y).toFixed(1)}`)
          .join(" ");
        return isFilled ? (
          <polygon key={c} class={channelNames[c]} points={`0,100 ${line} 100,100`} />
        ) : (
          <polyline key={c} class={channelNames[c]} points={line} />
        );
      })}
    </svg>
  );
}

function Curve(): JSX.Element {
  const {
    stops: [low, high],
    channels,
  } = toneCurve.value ?? { stops: [-1, 1], channels: [] };
  return (
    <figure aria-label="Curve">
      <figcaption>
        Curve{" "}
        <small>
          {low} to {high} stops from 0.18
        </small>
      </figcaption>
      <div class="plot">
        <Graph channels={channels} grid={`M0 25h100M0 50h100M0 75h100M${(100 * low) / (low - high)} 0v100`} />
      </div>
    </figure>
  );
}

/** After the picture, and only a few times a second while a slider moves. */
function useScope<Drawn>(draw: (pixels: ImageData) => Drawn): Drawn | undefined {
  const pixels = overview.value?.pixels;
  const [drawn, setDrawn] = useState<Drawn>();
  const drawnAt = useRef(0);
  useEffect(() => {
    const timer = setTimeout(
      () => {
        drawnAt.current = performance.now();
        if (pixels) setDrawn(draw(pixels));
      },
      drawnAt.current + redrawMs - performance.now(),
    );
    return () => clearTimeout(timer);
  }, [pixels, draw]);
  return drawn;
}

export function Histogram(): JSX.Element {
  return (
    <figure class="plot histogram" aria-label="Histogram">
      <Graph channels={useScope(histogram) ?? []} isFilled grid="M25 0v100M50 0v100M75 0v100" />
    </figure>
  );
}

export function ScopeRow(): JSX.Element {
  const [wave, vectors] = [useScope(waveform), useScope(vectorscope)];
  return (
    <section class="scopes" aria-label="Scopes">
      <figure aria-label="Waveform">
        <figcaption>Waveform</figcaption>
        <div class="plot">
          {wave && <Pixels pixels={wave} />}
          <Graph channels={[]} grid="M0 25h100M0 50h100M0 75h100" />
        </div>
      </figure>
      <figure aria-label="Vectorscope">
        <figcaption>Vectorscope</figcaption>
        <div class="plot">
          {vectors && <Pixels pixels={vectors} />}
          <svg viewBox="0 0 100 100" aria-hidden="true">
            <path class="grid" d="M50 3v94M3 50h94M50 3a47 47 0 1 0 .01 0" />
            {Object.entries(targets).map(([name, [r, g, b]]) => {
              const [x, y] = chromaPlace(191 * r, 191 * g, 191 * b);
              return (
                <text key={name} x={100 * x} y={100 * y}>
                  {name}
                </text>
              );
            })}
          </svg>
        </div>
      </figure>
      <Curve />
    </section>
  );
}
