import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { NumberField } from "./controls/Slider";
import { IconButton } from "./Icon";
import { Pixels } from "./Pixels";
import { nameOf } from "./paths";
import { inSight, isPlaying, picture, thumbnails } from "./pipeline";
import { showFrame, timeline, togglePlaying } from "./playback";
import { ownName } from "./settings";
import { goTo, indexInStrip, pictures, select, selection, step } from "./strip";
import { move, work } from "./work";

const cellPixels = 104;

function Transport(): JSX.Element | null {
  if (!timeline.value) return null;
  const { count, index } = timeline.value;
  const seconds = picture.value?.clipSeconds;
  return (
    <div class="transport">
      <IconButton
        icon={isPlaying.value ? "pause" : "play"}
        label={isPlaying.value ? "Pause" : "Play"}
        onClick={togglePlaying}
      />
      <input
        type="range"
        aria-label="Frame"
        max={count - 1}
        value={index}
        style={{ "--filled": `${(100 * index) / (count - 1)}%` }}
        onInput={(event) => showFrame(event.currentTarget.valueAsNumber)}
      />
      {seconds ? (
        <NumberField
          label="Time"
          value={work.value.atSeconds ?? 0}
          legal={[0, seconds]}
          onChange={(atSeconds) => move({ atSeconds: atSeconds ?? null })}
        />
      ) : (
        <output>{picture.value?.frame}</output>
      )}
    </div>
  );
}

function click(index: number, event: MouseEvent): void {
  const paths = pictures.value.map(({ path }) => path);
  const path = paths[index] ?? "";
  if (event.shiftKey) {
    select(paths.slice(Math.min(index, indexInStrip.value), Math.max(index, indexInStrip.value) + 1));
  } else if (event.ctrlKey || event.metaKey) {
    select(
      selection.value.includes(path)
        ? selection.value.filter((each) => each !== path)
        : [...selection.value, path],
    );
  } else {
    select([]);
    goTo(path);
  }
}

function onKey(event: KeyboardEvent): void {
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -1e9, End: 1e9, PageUp: -10, PageDown: 10 }[event.key];
  if (by) step(by, event.shiftKey);
  else if (event.key === "a" && (event.ctrlKey || event.metaKey))
    select(pictures.value.map(({ path }) => path));
  else return;
  event.preventDefault();
}

/** Only the cells in sight are made, so a folder of any size opens at once. */
function Cells(): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const [[first, last], setRange] = useState([0, 0]);
  const measure = (): void => {
    const { scrollLeft = 0, clientWidth = 0 } = list.current ?? {};
    setRange([Math.floor(scrollLeft / cellPixels), Math.ceil((scrollLeft + clientWidth) / cellPixels)]);
  };
  useEffect(() => {
    const observer = new ResizeObserver(measure);
    if (list.current) observer.observe(list.current);
    return () => observer.disconnect();
  }, []);
  const index = indexInStrip.value;
  useEffect(() => {
    const box = list.current;
    if (box)
      box.scrollLeft = Math.min(
        Math.max(box.scrollLeft, (index + 1) * cellPixels - box.clientWidth),
        index * cellPixels,
      );
  }, [index]);
  const visible = pictures.value.slice(first, last);
  useEffect(() => {
    inSight.value = visible.map(({ path }) => path);
  }, [first, last, pictures.value]);

  const selected = new Set(selection.value);
  return (
    <div
      ref={list}
      class="cells"
      role="listbox"
      aria-label="Pictures"
      aria-multiselectable
      tabIndex={0}
      onScroll={measure}
      onKeyDown={onKey}
      onWheel={(event) => {
        event.currentTarget.scrollLeft += event.deltaY;
      }}
    >
      <div style={{ width: `${pictures.value.length * cellPixels}px` }}>
        {visible.map(({ path }, i) => {
          const view = thumbnails.value[path];
          return (
            <button
              type="button"
              role="option"
              key={path}
              tabIndex={-1}
              title={nameOf(path)}
              aria-selected={selected.has(path)}
              aria-current={first + i === index}
              class={Object.hasOwn(work.value.look.pictures, ownName(path)) ? "adjusted" : undefined}
              style={{ left: `${(first + i) * cellPixels}px` }}
              onClick={(event) => {
                list.current?.focus();
                click(first + i, event);
              }}
            >
              <span class="thumbnail">{view && <Pixels pixels={view.pixels} />}</span>
              <span class="label">{nameOf(path)}</span>
            </button>
          );
        })}
      </div>
    </div>
  );
}

export function FilmStrip(): JSX.Element {
  return (
    <section class="strip" aria-label="Film strip">
      <Transport />
      {pictures.value.length > 1 && <Cells />}
    </section>
  );
}
