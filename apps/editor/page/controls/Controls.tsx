// A control for each kind of parameter. Nothing here knows any stage.

import type { JSX } from "preact";
import { chooseFile } from "../dialogs/FileBrowser";
import { IconButton } from "../Icon";
import { nameOf } from "../paths";
import { inherited, picture } from "../pipeline";
import type { ParameterInfo, Setting, Settings } from "../protocol";
import { setValue, toggleKey } from "../settings";
import { ColourPicker } from "./ColourPicker";
import { PickButton } from "./PickButton";
import { PointCurve } from "./PointCurve";
import { NumberField, Slider } from "./Slider";

interface Props {
  type: string;
  label: string;
  parameter: ParameterInfo;
  value: Setting | undefined;
  /** Undefined goes back to the default. */
  onChange: (value: Setting | undefined) => void;
}

const channels = [
  ["red", "#c66"],
  ["green", "#6a6"],
  ["blue", "#68d"],
] as const;

function Numbers({ label, parameter, value, onChange }: Props): JSX.Element {
  const list = value as number[];
  const set = (index: number) => (number: number | undefined) =>
    onChange(list.with(index, number ?? (parameter.initial as number[])[index] ?? 0));
  if (list.length !== 3) {
    return (
      <div class="matrix" style={{ "--columns": Math.ceil(list.length / 3) }}>
        {list.map((number, i) => (
          <NumberField
            key={i}
            label={`${label} ${i + 1}`}
            value={number}
            legal={parameter.legal}
            onChange={set(i)}
          />
        ))}
      </div>
    );
  }
  return (
    <div class="colour">
      {parameter.slider[0] >= 0 && (
        <ColourPicker label={label} value={list} gamma={2.2} onChange={onChange} />
      )}
      {channels.map(([name, tint], i) => (
        <Slider
          key={name}
          label={`${label} ${name}`}
          tint={tint}
          value={list[i]}
          legal={parameter.legal}
          range={parameter.slider}
          onChange={set(i)}
        />
      ))}
    </div>
  );
}

function Input(props: Props): JSX.Element {
  const { type, label, parameter, value, onChange } = props;
  switch (parameter.kind) {
    case "number":
    case "integer":
      return (
        <Slider
          label={label}
          value={value as number | undefined}
          legal={parameter.legal}
          range={parameter.slider}
          isWhole={parameter.kind === "integer"}
          onChange={onChange}
        />
      );
    case "numbers":
      return <Numbers {...props} />;
    case "points":
      return (
        <PointCurve
          type={type}
          name={parameter.name}
          label={label}
          value={value as number[]}
          onChange={onChange}
        />
      );
    case "flag":
      return (
        <input
          type="checkbox"
          aria-label={label}
          checked={value === true}
          onChange={(event) => onChange(event.currentTarget.checked)}
        />
      );
    case "choice":
      return (
        <select
          aria-label={label}
          value={String(value ?? "")}
          onChange={(event) => onChange(event.currentTarget.value || undefined)}
        >
          {parameter.initial === null && <option value="">automatic</option>}
          {parameter.choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      );
    case "text":
      return (
        <input
          spellcheck={false}
          aria-label={label}
          defaultValue={String(value ?? "")}
          key={value}
          onChange={(event) => onChange(event.currentTarget.value || undefined)}
        />
      );
    default:
      return (
        <button
          type="button"
          class="file"
          aria-label={label}
          title={String(value ?? "")}
          onClick={async () => onChange((await chooseFile(`Choose a file for ${type}`)) ?? value)}
        >
          {value ? nameOf(String(value)) : "Choose…"}
        </button>
      );
  }
}

/** At the frame and the hour that are shown. */
export function shownValue(
  id: string,
  settings: Settings,
  { name, initial }: ParameterInfo,
): Setting | undefined {
  const key = settings.keys[name]?.find(({ at }) => at === picture.value?.frame);
  return key?.value ?? settings.values[name] ?? inherited.value[`${id}.${name}`] ?? initial ?? undefined;
}

export function Controls(props: {
  type: string;
  id: string;
  parameters: ParameterInfo[];
  settings: Settings;
  change: (change: (settings: Settings) => void, gesture: string) => void;
}): JSX.Element {
  const { id, settings, change } = props;
  const frame = picture.value?.frame ?? null;
  return (
    <div class={frame === null ? "controls" : "controls with-keys"}>
      {props.parameters.map((parameter) => {
        const { name, unit, help, kind } = parameter;
        const label = `${id} ${name}`;
        const value = shownValue(id, settings, parameter);
        const set = (next: Setting | undefined): void =>
          change((own) => setValue(own, name, next, frame), label);
        const keys = settings.keys[name];
        return (
          <div class={`control ${kind}${keys ? " keyed" : ""}`} key={name} data-help={help}>
            <span class="name" title={help}>
              {name.replaceAll("_", " ")} {unit !== name && <small>{unit}</small>}
            </span>
            <Input type={props.type} label={label} parameter={parameter} value={value} onChange={set} />
            {parameter.isPicked && <PickButton stage={() => id} label={label} onChange={set} />}
            <span class="tools">
              {frame !== null && value !== undefined && kind.startsWith("number") && (
                <IconButton
                  icon="key"
                  label={`Key ${label} at this frame`}
                  isPressed={keys?.some(({ at }) => at === frame) ?? false}
                  onClick={() => change((own) => toggleKey(own, name, value, frame), "")}
                />
              )}
              {(name in settings.values || keys) && (
                <IconButton icon="reset" label={`Reset ${label}`} onClick={() => set(undefined)} />
              )}
            </span>
          </div>
        );
      })}
    </div>
  );
}
