import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ask, type Pair } from "../api";
import { clamp } from "../viewport";

const side = 100;
const leastGap = 0.005;
const nudges: Record<string, Pair> = {
  ArrowLeft: [-0.01, 0],
  ArrowRight: [0.01, 0],
  ArrowUp: [0, 0.01],
  ArrowDown: [0, -0.01],
};

/** The line is the engine's own. Click to add a point; drag or nudge it; Delete or a double click removes it. */
export function PointCurve(props: {
  type: string;
  name: string;
  label: string;
  value: number[];
  onChange: (value: number[] | undefined) => void;
}): JSX.Element {
  const { type, name, label, value, onChange } = props;
  const flat = value.length > 0 ? value : [0, 0, 1, 1];
  const points = flat.flatMap((x, i): Pair[] => (i % 2 === 0 ? [[x, flat[i + 1] ?? 0]] : []));
  const [line, setLine] = useState([0, 1]);
  const dragged = useRef(-1);

  useEffect(() => {
    let isCurrent = true;
    ask("points", { type, name, points: value }).then(
      (samples) => isCurrent && setLine(samples),
      () => undefined,
    );
    return () => {
      isCurrent = false;
    };
  }, [type, name, String(value)]);

  const place = (index: number, [x, y]: Pair, among = points): void => {
    const left = (among[index - 1]?.[0] ?? -leastGap) + leastGap;
    const right = (among[index + 1]?.[0] ?? 1 + leastGap) - leastGap;
    if (left <= right)
      onChange(
        among
          .with(index, [clamp(x, left, right), clamp(y, 0, 1)])
          .flat()
          .map((each) => Number(each.toFixed(4))),
      );
  };
  const remove = (index: number): void =>
    onChange(points.length > 2 ? points.toSpliced(index, 1).flat() : undefined);
  const under = (event: JSX.TargetedMouseEvent<HTMLElement>): Pair => {
    const box = event.currentTarget.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  };
  const nearest = ([x, y]: Pair): number =>
    points.findIndex((point) => Math.hypot(point[0] - x, point[1] - y) < 0.05);

  /** In the middle of the widest gap, on the line. */
  const addPoint = (): void => {
    const gaps = points.slice(1).map(([x], i) => x - (points[i]?.[0] ?? 0));
    const index = gaps.indexOf(Math.max(...gaps));
    const x = (points[index]?.[0] ?? 0) + (gaps[index] ?? 0) / 2;
    const at: Pair = [x, line[Math.round(x * (line.length - 1))] ?? x];
    place(index + 1, at, points.toSpliced(index + 1, 0, at));
  };

  return (
    <div
      class={`point-curve ${name}`}
      role="application"
      aria-label={label}
      title="Click, or press Enter, to add a point"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: Enter adds a point.
      tabIndex={0}
      onKeyDown={(event) => event.key === "Enter" && event.target === event.currentTarget && addPoint()}
      onPointerDown={(event) => {
        const at = under(event);
        event.currentTarget.setPointerCapture(event.pointerId);
        dragged.current = nearest(at);
        if (dragged.current >= 0) return;
        dragged.current = points.filter(([x]) => x < at[0]).length;
        place(dragged.current, at, points.toSpliced(dragged.current, 0, at));
      }}
      onPointerMove={(event) =>
        event.buttons === 1 && points[dragged.current] && place(dragged.current, under(event))
      }
      onPointerUp={() => {
        dragged.current = -1;
      }}
      onDblClick={(event) => nearest(under(event)) >= 0 && remove(nearest(under(event)))}
    >
      <svg viewBox={`0 0 ${side} ${side}`} preserveAspectRatio="none" aria-hidden="true">
        <path class="grid" d="M25 0v100M50 0v100M75 0v100M0 25h100M0 50h100M0 75h100M0 100 100 0" />
        <polyline
          points={line.map((y, i) => `${(side * i) / (line.length - 1)},${side * (1 - y)}`).join(" ")}
        />
      </svg>
      {points.map(([x, y], index) => (
        <button
          type="button"
          key={index}
          aria-label={`${label} point at ${x}, ${y}`}
          style={{ left: `${100 * x}%`, bottom: `${100 * y}%` }}
          onKeyDown={(event) => {
            const nudge = nudges[event.key];
            if (nudge) place(index, [x + nudge[0], y + nudge[1]]);
            if (event.key === "Delete") remove(index);
            if (nudge) event.preventDefault();
          }}
        />
      ))}
    </div>
  );
}
