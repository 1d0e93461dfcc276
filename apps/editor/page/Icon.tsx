import type { JSX } from "preact";

const outlines = {
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H6",
  redo: "m10 3 3 3-3 3m3-3H6.5a3.5 3.5 0 0 0 0 7H10",
  reset: "M3 8a5 5 0 1 0 1.6-3.7M4 1.8v3h3",
  duplicate: "M6 6h7v7H6zM3 10V3h7",
  close: "m4 4 8 8m0-8-8 8",
  grip: "M4 5h8M4 8h8M4 11h8",
  folder: "M2 4h4l1.5 1.5H14V13H2z",
  file: "M4 2h5l3 3v9H4z",
  play: "M5 3v10l8-5z",
  pause: "M5 3v10M11 3v10",
  key: "M8 3.5 12.5 8 8 12.5 3.5 8z",
  picture: "M2 3h12v10H2zM2 11l4-4 3 3 2-2 3 3",
  fold: "m6 4 4 4-4 4",
};

export function Icon({ name }: { name: keyof typeof outlines }): JSX.Element {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={outlines[name]} />
    </svg>
  );
}

export function IconButton(props: {
  icon: keyof typeof outlines;
  label: string;
  onClick: () => void;
  disabled?: boolean;
  isPressed?: boolean;
}): JSX.Element {
  return (
    <button
      type="button"
      class="bare"
      aria-label={props.label}
      title={props.label}
      onClick={props.onClick}
      disabled={props.disabled}
      aria-pressed={props.isPressed}
    >
      <Icon name={props.icon} />
    </button>
  );
}
