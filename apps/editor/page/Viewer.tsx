import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { catalogue, type Pair, type View } from "./api";
import { CropBox } from "./Crop";
import { Pixels } from "./Pixels";
import { compared, detail, fileFault, inHdr, lookFault, overview } from "./pipeline";
import { RemarkLine } from "./Remarks";
import { ViewerBar } from "./ViewerBar";
import * as viewport from "./viewport";
import { work } from "./work";

const { chosenView, frameSize, pictureSize, placed, probed, showsStops, wipe, zoom } = viewport;

function Tile({ view, name }: { view: View; name: string }): JSX.Element {
  const stretch = (axis: 0 | 1): number =>
    Math.round(pictureSize.value[axis] * zoom.value) / view.scaled[axis];
  const box = placed(
    view.left * stretch(0),
    view.top * stretch(1),
    view.pixels.width * stretch(0),
    view.pixels.height * stretch(1),
  );
  const imageRendering = view.scaled[0] === pictureSize.value[0] && zoom.value >= 1 ? "pixelated" : "auto";
  return <Pixels pixels={view.pixels} name={name} style={{ ...box, imageRendering }} />;
}

function ProbeMark(): JSX.Element | null {
  if (!probed.value?.isPinned) return null;
  const [x, y] = probed.value.pixel;
  return <div class="probe-mark" style={placed(x * zoom.value, y * zoom.value, zoom.value, zoom.value)} />;
}

function Compared(): JSX.Element {
  return (
    <>
      {compared.value && <Tile view={compared.value} name="compared" />}
      <span class="caption">{work.value.pinned ? "Pinned" : "No look"}</span>
    </>
  );
}

function Wipe({ share }: { share: number }): JSX.Element {
  return (
    <>
      <div class="before" style={{ width: `${100 * share}%` }}>
        <Compared />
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
      {catalogue.falseColours.map(({ belowStops, colour }, i, all) => (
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

/** While a pixel is pinned or a colour is being picked, the arrow keys move the probe. Otherwise they pan. */
function onKey({ key, shiftKey }: KeyboardEvent): void {
  const pan = pans[key];
  const taking = viewport.picking.value;
  if (!taking && !probed.value?.isPinned) {
    if (pan) viewport.panBy(...pan);
    return;
  }
  if (!probed.value?.isPinned) viewport.toggleProbe();
  const [[x, y], [width, height]] = [probed.value?.pixel ?? [0, 0], pictureSize.value];
  const pace = shiftKey ? 1 : Math.ceil(10 / zoom.value);
  if (pan) {
    const pixel: Pair = [
      viewport.clamp(x + pace * Math.sign(pan[0]), 0, width - 1),
      viewport.clamp(y + pace * Math.sign(pan[1]), 0, height - 1),
    ];
    probed.value = { pixel, isPinned: true };
  } else if (taking && key === "Enter") {
    taking.take((x + 0.5) / width, (y + 0.5) / height);
    viewport.picking.value = probed.value = null;
  }
}

function Fault(): JSX.Element | null {
  const fault = fileFault.value ?? lookFault.value;
  return (
    fault && (
      <div class="fault error" role="alert">
        <RemarkLine remark={fault} paths={[work.value.path]} />
      </div>
    )
  );
}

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
        if (event.target === event.currentTarget) onKey(event);
      }}
    >
      {chosenView.value && overview.value && !showsStops.value && (
        <Tile view={overview.value} name="overview" />
      )}
      {view && <Tile view={view} name="detail" />}
      {inHdr.value && (
        <img
          class="hdr"
          alt=""
          src={inHdr.value}
          style={placed(
            0,
            0,
            Math.round(pictureSize.value[0] * zoom.value),
            Math.round(pictureSize.value[1] * zoom.value),
          )}
        />
      )}
      {viewport.isCropping.value && <CropBox />}
      {wipe.value !== null && <Wipe share={wipe.value} />}
      <ProbeMark />
      {showsStops.value && <Legend />}
    </div>
  );
}

export function Viewer(): JSX.Element {
  return (
    <section class="viewer" aria-label="Viewer">
      <ViewerBar />
      <div class="frames">
        {viewport.isBeside.value && (
          <div class="beside">
            <Compared />
          </div>
        )}
        <Frame />
        <Fault />
      </div>
    </section>
  );
}
