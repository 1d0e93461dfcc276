import type { JSX } from "preact";

/** Picks the hue and leaves the strength: the largest channel stays as it is. `gamma` is how the values look. */
export function ColourPicker(props: {
  label: string;
  value: number[];
  gamma: number;
  onChange: (value: number[]) => void;
}): JSX.Element {
  const { label, value, gamma, onChange } = props;
  const strength = Math.max(...value) || 1;
  const code = (x: number): string =>
    Math.round(255 * Math.max(x / strength, 0) ** (1 / gamma))
      .toString(16)
      .padStart(2, "0");
  const pick = (hex: string): void => {
    const picked = [1, 3, 5].map((at) => (Number.parseInt(hex.slice(at, at + 2), 16) / 255) ** gamma);
    onChange(picked.map((x) => Number(((strength * x) / (Math.max(...picked) || 1)).toPrecision(3))));
  };
  return (
    <input
      type="color"
      aria-label={`${label} colour`}
      value={`#${value.map(code).join("")}`}
      onInput={(event) => pick(event.currentTarget.value)}
    />
  );
}
