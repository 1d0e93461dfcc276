import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Pair } from "../api";
import { clamp } from "../viewport";

interface NumberProps {
  label: string;
  value: number | undefined;
  legal: Pair;
  isWhole?: boolean;
  placeholder?: string;
  onChange: (value: number | undefined) => void;
}

/** Also a fraction, such as 1/125, and a decimal comma where it cannot be a thousands mark. */
function parseNumber(text: string): number {
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(text)) return Number.NaN;
  const [top = "", bottom = "1", more] = text.replace(",", ".").split("/");
  return more === undefined ? Number(top) / Number(bottom) : Number.NaN;
}

export function NumberField({
  label,
  value,
  legal,
  isWhole,
  placeholder,
  onChange,
}: NumberProps): JSX.Element {
  const [typed, setTyped] = useState<string | null>(null);
  const written =
    value === undefined ? "" : String(Number(value.toPrecision(Math.abs(value) < 1000 ? 4 : 7)));
  const commit = (field: HTMLInputElement): void => {
    if (field.value === written) {
      setTyped(null);
      return;
    }
    const text = field.value.trim();
    const number = parseNumber(text);
    const isLegal =
      text === "" || (number >= legal[0] && number <= legal[1] && (!isWhole || Number.isInteger(number)));
    field.setCustomValidity(
      isLegal
        ? ""
        : `Type a ${isWhole ? "whole " : ""}number from ${legal[0]} to ${legal[1]}, with a decimal point.`,
    );
    if (!field.reportValidity()) return;
    setTyped(null);
    onChange(text === "" ? undefined : number);
  };
  return (
    <input
      class="number"
      aria-label={`${label} value`}
      placeholder={placeholder ?? "unset"}
      value={typed ?? written}
      onFocus={(event) => event.currentTarget.select()}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onChange={(event) => commit(event.currentTarget)}
      onKeyDown={(event) => {
        if (event.key !== "Escape" || typed === null) return;
        event.preventDefault();
        event.stopPropagation();
        event.currentTarget.value = written;
        event.currentTarget.setCustomValidity("");
        setTyped(null);
      }}
      onBlur={(event) => {
        event.currentTarget.setCustomValidity("");
        setTyped(null);
      }}
    />
  );
}

const sliderSteps = 400;

/** A range that spans many times its low end is laid out in stops. */
export function Slider(props: NumberProps & { range: Pair; tint?: string }): JSX.Element {
  const { label, value, range, isWhole, onChange } = props;
  const isLog = !isWhole && range[0] > 0 && range[1] / range[0] >= 20;
  const [warp, unwarp] = isLog ? [Math.log, Math.exp] : [Number, Number];
  const [low, span] = [warp(range[0]), warp(range[1]) - warp(range[0])];
  const steps = isWhole ? span : sliderSteps;
  const share = (warp(clamp(value ?? range[0], ...range)) - low) / span;
  const rounded = (x: number): number =>
    Number(isLog ? x.toPrecision(3) : x.toFixed(clamp(Math.ceil(-Math.log10(span / steps)), 0, 12)));
  return (
    <div class={value === undefined ? "slider unset" : "slider"}>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={String(value ?? "unset")}
        max={steps}
        value={Math.round(share * steps)}
        style={{ "--filled": `${100 * share}%`, "--tint": props.tint }}
        onInput={(event) =>
          onChange(
            clamp(rounded(unwarp(low + (span * event.currentTarget.valueAsNumber) / steps)), ...props.legal),
          )
        }
        onDblClick={() => onChange(undefined)}
        onKeyDown={({ key }) => key === "Delete" && onChange(undefined)}
      />
      <NumberField {...props} />
    </div>
  );
}
