import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { start } from "./api";
import { Pixels } from "./Pixels";
import { detail, fileFault, lookFault, overview, untouched } from "./pipeline";
import type { Pair, View } from "./types";
import * as viewport from "./viewport";

const { chosenView, corner, frameSize, pictureSize, probed, showsClipping, showsStops, wipe, zoom } =
  viewport;

/** For a box that is given in device pixels from the picture's corner. */
function placed(left: number, top: number, width: number, height: number): JSX.CSSProperties {
  const css = (devicePixels: number): string => `${devicePixels / devicePixelRatio}px`;
  return {
    left: css(corner.value[0] + left),
    top: css(corner.value[1] + top),
    width: css(width),
    height: css(height),
  };
}

function Tile({
  view,
  name,
  marksClipping,
}: {
  view: View;
  name: string;
  marksClipping?: boolean;
}): JSX.Element {
  const stretch = (axis: 0 | 1): number =>
    Math.round(pictureSize.value[axis] * zoom.value) / view.scaled[axis];
  const box = placed(
    view.left * stretch(0),
    view.top * stretch(1),
    view.pixels.width * stretch(0),
    view.pixels.height * stretch(1),
  );
  const imageRendering = view.scaled[0] === pictureSize.value[0] && zoom.value >= 1 ? "pixelated" : "auto";
  return (
    <Pixels
      pixels={view.pixels}
      name={name}
      marksClipping={marksClipping}
      style={{ ...box, imageRendering }}
    />
  );
}

function ProbeMark(): JSX.Element | null {
  if (!probed.value?.isPinned) return null;
  const [x, y] = probed.value.pixel;
  return <div class="probe-mark" style={placed(x * zoom.value, y * zoom.value, zoom.value, zoom.value)} />;
}

function Wipe({ share }: { share: number }): JSX.Element {
  return (
    <>
      <div class="before" style={{ width: `${100 * share}%` }}>
        {untouched.value && <Tile view={untouched.value} name="untouched" />}
        <span>Before</span>
      </div>
      <input
        type="range"
        class="wipe"
        aria-label="Wipe position"
        max={1}
        step={0.002}
        value={share}
        onPointerDown={(event) => event.stopPropagation()}
        onInput={(event) => {
          wipe.value = event.currentTarget.valueAsNumber;
        }}
      />
    </>
  );
}

function Legend(): JSX.Element {
  return (
    <ol class="legend" aria-label="Stops from mid grey">
      {start.falseColours.map(({ belowStops, colour }, i, all) => (
        <li key={belowStops} style={{ borderColor: `color(srgb ${colour.join(" ")})` }}>
          {i + 1 < all.length && <span>{belowStops > 0 ? `+${belowStops}` : belowStops}</span>}
        </li>
      ))}
    </ol>
  );
}

const pans: Record<string, Pair> = {
  ArrowLeft: [-80, 0],
  ArrowRight: [80, 0],
  ArrowUp: [0, -80],
  ArrowDown: [0, 80],
};

function Frame(): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const grab = useRef<{ place: Pair; at: Pair; hasMoved: boolean } | null>(null);
  useEffect(() => {
    const observer = new ResizeObserver(() => {
      const { clientWidth = 0, clientHeight = 0 } = frame.current ?? {};
      frameSize.value = [
        Math.round(clientWidth * devicePixelRatio),
        Math.round(clientHeight * devicePixelRatio),
      ];
    });
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  const inFrame = (event: JSX.TargetedMouseEvent<HTMLElement>): Pair => {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    return [(event.clientX - left) * devicePixelRatio, (event.clientY - top) * devicePixelRatio];
  };
  const probeAt = (at: Pair, isPinned: boolean): void => {
    const [x, y] = viewport.pictureAt(at);
    const isInside = x >= 0 && y >= 0 && x < pictureSize.value[0] && y < pictureSize.value[1];
    if (isInside) probed.value = { pixel: [Math.floor(x), Math.floor(y)], isPinned };
  };
  const click = (at: Pair): void => {
    const [x, y] = viewport.pictureAt(at);
    if (viewport.picking.value)
      viewport.picking.value.take(x / pictureSize.value[0], y / pictureSize.value[1]);
    else probeAt(at, !probed.value?.isPinned);
    viewport.picking.value = null;
  };
  const view = detail.value;
  return (
    <div
      ref={frame}
      class="frame"
      style={viewport.picking.value ? { cursor: "cell" } : undefined}
      role="application"
      aria-label="The picture"
      aria-busy={!view?.isExact}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys pan it.
      tabIndex={0}
      onWheel={(event) => {
        event.preventDefault();
        viewport.zoomTo(zoom.value * 2 ** (-viewport.clamp(event.deltaY, -100, 100) / 300), inFrame(event));
      }}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        grab.current = { place: viewport.pictureAt(inFrame(event)), at: inFrame(event), hasMoved: false };
      }}
      onPointerMove={(event) => {
        const [at, held] = [inFrame(event), grab.current];
        if (!held) return probed.value?.isPinned ? undefined : probeAt(at, false);
        held.hasMoved ||= Math.hypot(at[0] - held.at[0], at[1] - held.at[1]) > 4;
        if (held.hasMoved) viewport.pin(held.place, at);
      }}
      onPointerUp={(event) => {
        if (grab.current && !grab.current.hasMoved) click(inFrame(event));
        grab.current = null;
      }}
      onDblClick={(event) => {
        if (chosenView.value) chosenView.value = null;
        else viewport.zoomTo(1, inFrame(event));
      }}
      onKeyDown={(event) => {
        const pan = pans[event.key];
        if (pan && event.target === event.currentTarget) viewport.panBy(...pan);
      }}
    >
      {chosenView.value && overview.value && !showsStops.value && (
        <Tile view={overview.value} name="overview" />
      )}
      {view && <Tile view={view} name="detail" marksClipping={showsClipping.value && !showsStops.value} />}
      {wipe.value !== null && <Wipe share={wipe.value} />}
      <ProbeMark />
      {showsStops.value && <Legend />}
      {(fileFault.value || lookFault.value) && (
        <p class="fault" role="alert">
          {fileFault.value || lookFault.value}
        </p>
      )}
    </div>
  );
}

export function toggle(flag: Signal<boolean>): void {
  flag.value = !flag.value;
}

export function toggleWipe(): void {
  wipe.value = wipe.value === null ? 0.5 : null;
}

export function fit(): void {
  chosenView.value = null;
}

export function Viewer(): JSX.Element {
  const switches: [string, string, boolean, () => void][] = [
    ["Fit", "F", chosenView.value === null, fit],
    ["1:1", "1", chosenView.value?.zoom === 1, () => viewport.zoomTo(1)],
    ["Before / after", "W", wipe.value !== null, toggleWipe],
    [
      "False colour",
      "S: stops from mid grey, before the tone mapper",
      showsStops.value,
      () => toggle(showsStops),
    ],
    ["Clipping", "C", showsClipping.value, () => toggle(showsClipping)],
  ];
  return (
    <section class="viewer" aria-label="Viewer">
      <header class="heading">
        {switches.map(([label, key, isOn, onClick]) => (
          <button type="button" key={label} title={key} aria-pressed={isOn} onClick={onClick}>
            {label}
          </button>
        ))}
        <span class="notes" title={detail.value?.notes.join("\n")}>
          {detail.value?.notes.join(" · ")}
        </span>
        <output aria-label="Zoom">{detail.value && `${Math.round(100 * zoom.value)} %`}</output>
      </header>
      <Frame />
    </section>
  );
}
