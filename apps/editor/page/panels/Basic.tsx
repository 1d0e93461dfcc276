// The controls that an artist reaches for. Each is a key of a stage, which is added when it is first moved.

import type { ComponentChildren, JSX } from "preact";
import { ask, catalogue, stageOf } from "../api";
import { shownValue } from "../controls/Controls";
import { PickButton } from "../controls/PickButton";
import { Slider } from "../controls/Slider";
import { attempt } from "../messages";
import { chooseLook } from "../opening";
import { detail, picture } from "../pipeline";
import type { ParameterInfo, Setting, StepData } from "../protocol";
import { ownName, setForPicture, settingsOf, setValue } from "../settings";
import { addStep, changeStep } from "../steps";
import { selection } from "../strip";
import { isCropping } from "../viewport";
import { edit, work } from "../work";

interface Control {
  label: string;
  type: string;
  key: string;
  /** Corona's own operator, which is used where the look has it. */
  corona?: [type: string, key: string];
}

/** The values at which a stage does nothing, where its defaults do something. */
const idle: Record<string, Record<string, number>> = {
  local_exposure: { highlights: 0, shadows: 0, detail: 0 },
  bloom: { intensity: 0 },
  vignette: { stops: 0 },
};

const light: Control[] = [
  { label: "Exposure", type: "exposure", key: "stops", corona: ["corona.simple_exposure", "stops"] },
  { label: "Highlights", type: "local_exposure", key: "highlights" },
  { label: "Shadows", type: "local_exposure", key: "shadows" },
  { label: "Contrast", type: "contrast", key: "amount", corona: ["corona.contrast", "contrast"] },
];
const balance: Control[] = [
  {
    label: "Temperature",
    type: "white_balance",
    key: "temperature",
    corona: ["corona.white_balance", "temperature"],
  },
  { label: "Tint", type: "white_balance", key: "tint", corona: ["corona.green_magenta_tint", "tint"] },
];
const saturation: Control = {
  label: "Saturation",
  type: "saturation",
  key: "amount",
  corona: ["corona.saturation", "saturation"],
};
const lens: Control[] = [
  { label: "Bloom", type: "bloom", key: "intensity" },
  { label: "Vignette", type: "vignette", key: "stops" },
];

const stepOf = (type: string): StepData | undefined =>
  work.value.look.steps.find((step) => step.type === type && !step.id.startsWith("input-scale"));

const parameterIn = (parameters: ParameterInfo[], key: string): ParameterInfo =>
  parameters.find(({ name }) => name === key) as ParameterInfo;

const idOf = async (type: string): Promise<string> => stepOf(type)?.id ?? addStep(type, idle[type]);

function setKey(id: string, key: string, value: Setting | undefined): void {
  changeStep(
    id,
    (step) => {
      if (!step.enabled) Object.assign(step.settings.values, idle[step.type]);
      step.enabled = true;
      setValue(step.settings, key, value ?? idle[step.type]?.[key], picture.value?.frame);
    },
    `${id} ${key}`,
  );
}

let adding: Promise<unknown> = Promise.resolve();

/** In turn, so that a stage is added once and no change is lost while it is on its way. */
function addAndSet(type: string, key: string, value: Setting | undefined): Promise<void> {
  const done = adding.then(async () => setKey(await idOf(type), key, value));
  adding = done.catch(() => undefined);
  return done;
}

function SliderRow(props: {
  label: string;
  name?: string;
  parameter: ParameterInfo;
  value: Setting | undefined;
  onChange: (value?: number) => void;
}): JSX.Element {
  const { label, name = label, parameter, value, onChange } = props;
  return (
    <div class="control" data-help={parameter.help}>
      <span class="name">{name}</span>
      <Slider
        label={label}
        value={value as number}
        legal={parameter.legal}
        range={parameter.slider}
        onChange={onChange}
      />
    </div>
  );
}

function StageSlider({ control }: { control: Control }): JSX.Element {
  const [type, key] =
    control.corona && stepOf(control.corona[0]) ? control.corona : [control.type, control.key];
  const step = stepOf(type);
  const parameter = parameterIn(stageOf(type).parameters, key);
  return (
    <SliderRow
      label={control.label}
      parameter={parameter}
      value={
        step?.enabled
          ? shownValue(step.id, step.settings, parameter)
          : (idle[type]?.[key] ?? parameter.initial ?? undefined)
      }
      onChange={(value) => (step ? setKey(step.id, key, value) : attempt(() => addAndSet(type, key, value)))}
    />
  );
}

const slidersOf = (controls: Control[]): JSX.Element[] =>
  controls.map((control) => <StageSlider key={control.label} control={control} />);

function Group({
  title,
  children,
  action,
}: {
  title: string;
  children: ComponentChildren;
  action?: ComponentChildren;
}): JSX.Element {
  return (
    <section class="group" aria-label={title}>
      <h2>
        {title} {action}
      </h2>
      {children}
    </section>
  );
}

function Display(): JSX.Element {
  const peak = detail.value?.peakNits ?? 0;
  const aim = async (peakNits: number): Promise<void> => {
    const look = await ask("change", { look: work.value.look, peakNits });
    edit((draft) => Object.assign(draft, { look }));
  };
  return (
    <label class="control" data-help="The display that the look is for. An HDR look is exported as HDR.">
      <span class="name">Display</span>
      <select value={peak} onChange={({ currentTarget }) => attempt(() => aim(Number(currentTarget.value)))}>
        {[...new Set([0, 600, 1000, 1600, 4000, peak])].map((nits) => (
          <option key={nits} value={nits}>
            {nits === 0 ? "SDR" : `HDR, ${Math.round(nits)} cd/m²`}
          </option>
        ))}
      </select>
    </label>
  );
}

function ToneMapper(): JSX.Element {
  const { name, followsFile } = work.value;
  const names = catalogue.looks.map((look) => look.name);
  return (
    <label
      class="control"
      data-help="What turns light into a picture. Your own changes stay when you choose another."
    >
      <span class="name">Tone mapper</span>
      <select
        value={followsFile ? "default" : name}
        onChange={({ currentTarget }) => chooseLook(currentTarget.value)}
      >
        <option value="default">{followsFile ? `The file's own: ${name}` : "The file's own"}</option>
        {!followsFile && !names.includes(name) && <option>{name}</option>}
        {names.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
    </label>
  );
}

function ThisPicture(): JSX.Element {
  const name = ownName();
  const own = settingsOf(name);
  const others = selection.value.map((path) => ownName(path)).filter((each) => each !== name);
  const copy = (): void =>
    edit(({ look }) => {
      for (const other of others) look.pictures[other] = structuredClone(own);
    });
  const balancer = (): string => {
    setForPicture(name, "neutral", own.values.neutral ?? [1, 1, 1]);
    return "picture-white-balance";
  };
  const reset = Object.hasOwn(work.value.look.pictures, name) && (
    <button
      type="button"
      class="link"
      aria-label="Reset this picture"
      onClick={() => edit(({ look }) => delete look.pictures[name])}
    >
      Reset
    </button>
  );
  return (
    <Group title="This picture only" action={reset}>
      {["Exposure", "Temperature", "Tint"].map((label) => {
        const parameter = parameterIn(catalogue.picture, label.toLowerCase());
        return (
          <SliderRow
            key={label}
            name={label}
            label={`This picture's ${parameter.name}`}
            parameter={parameter}
            value={own.values[parameter.name] ?? parameter.initial ?? undefined}
            onChange={(value) => setForPicture(name, parameter.name, value)}
          />
        );
      })}
      <div class="buttons">
        <PickButton
          stage={balancer}
          label="this picture's neutral"
          onChange={(colour) => setForPicture(name, "neutral", colour)}
        />
        <button
          type="button"
          title="R"
          aria-pressed={isCropping.value}
          onClick={() => {
            isCropping.value = !isCropping.value;
          }}
        >
          Crop
        </button>
        {others.length > 0 && (
          <button type="button" onClick={copy}>
            Copy to {others.length} more
          </button>
        )}
      </div>
    </Group>
  );
}

export function Basic(): JSX.Element {
  const reset = (
    <button
      type="button"
      class="link"
      title="Back to the file's own look, with none of your changes"
      onClick={() => chooseLook("default", true)}
    >
      Reset all
    </button>
  );
  return (
    <>
      <Group title="Light" action={reset}>
        {slidersOf(light)}
        <ToneMapper />
        <Display />
      </Group>
      <Group
        title="Colour"
        action={
          <PickButton
            stage={() => idOf("white_balance")}
            label="a neutral colour"
            onChange={(colour) => attempt(() => addAndSet("white_balance", "neutral", colour))}
          />
        }
      >
        {slidersOf([...balance, saturation])}
      </Group>
      <Group title="Lens">{slidersOf(lens)}</Group>
      <ThisPicture />
    </>
  );
}
