// The look as a LUT or a shader.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask, catalogue } from "../api";
import { inFolder, stemOf } from "../paths";
import type { Remark, TableRequest, TargetInfo } from "../protocol";
import { shown } from "../settings";
import { work } from "../work";
import { endingOf, Menu, numberOrNull, Text, WriteForm, withEnding } from "./WriteForm";

interface Props {
  folder: string;
  done: (remarks: Remark[]) => void;
}

const same = (names: string[]): [string, string][] => names.map((name) => [name, name]);

const endingAmong = (kinds: TargetInfo[], chosen: string): string =>
  kinds.find(({ name }) => name === chosen)?.extension ?? "";

function write(folder: string, name: string, ending: string, options: Partial<TableRequest>) {
  const path = inFolder(folder, endingOf(name) ? name : name + ending);
  return (replaces: string[]) => ask("exportTable", { ...options, shown: shown.value, path, replaces });
}

export function LutForm({ folder, done }: Props): JSX.Element {
  const endingFor = (target: string): string => endingAmong(catalogue.targets, target);
  const [form, setForm] = useState({
    name: `${stemOf(work.value.path)}.cube`,
    target: "cube",
    size: "",
    shaper: "",
    white: "",
  });
  const change = (changes: Partial<typeof form>): void => setForm({ ...form, ...changes });
  const { name, target, size, shaper, white } = form;
  const options = {
    target,
    size: numberOrNull(size),
    shaper: shaper || null,
    paperWhiteNits: target === "xbox" ? numberOrNull(white) : null,
  };
  return (
    <WriteForm verb="Export" done={done} write={write(folder, name, endingFor(target), options)}>
      <div class="fields">
        <Text label="Name" value={name} onChange={(name) => change({ name })} />
        <Menu
          label="For"
          value={target}
          choices={same(catalogue.targets.map((each) => each.name))}
          onChange={(target) => change({ target, name: withEnding(name, endingFor(target)) })}
        />
        <Text
          label="Size"
          placeholder="usual"
          pattern="\d*"
          value={size}
          onChange={(size) => change({ size })}
        />
        {target === "xbox" ? (
          <Text
            label="Paper white"
            placeholder="200"
            pattern="[\d.]*"
            value={white}
            onChange={(white) => change({ white })}
          />
        ) : (
          <Menu
            label="Input"
            value={shaper}
            choices={[["", "usual"], ...same(catalogue.shapers)]}
            onChange={(shaper) => change({ shaper })}
          />
        )}
      </div>
      <p class="hint">
        Stages that need neighbours, such as bloom, are left out. A meter is held where it reads now.
      </p>
    </WriteForm>
  );
}

export function ShaderForm({ folder, done }: Props): JSX.Element {
  const endingFor = (language: string): string => endingAmong(catalogue.languages, language);
  const [language, setLanguage] = useState(catalogue.languages[0]?.name ?? "");
  const [name, setName] = useState(stemOf(work.value.path) + endingFor(language));
  const [hasUniforms, setUniforms] = useState(false);
  const [skipsSpatial, setSkipping] = useState(false);
  const choose = (next: string): void => {
    setLanguage(next);
    setName(withEnding(name, endingFor(next)));
  };
  return (
    <WriteForm
      verb="Export"
      done={done}
      write={write(folder, name, endingFor(language), { language, hasUniforms, skipsSpatial })}
    >
      <div class="fields">
        <Text label="Name" value={name} onChange={setName} />
        <Menu
          label="Language"
          value={language}
          choices={same(catalogue.languages.map((each) => each.name))}
          onChange={choose}
        />
      </div>
      <label class="row">
        <input type="checkbox" checked={hasUniforms} onChange={() => setUniforms(!hasUniforms)} />
        Keep the sliders as uniforms
      </label>
      <label class="row">
        <input type="checkbox" checked={skipsSpatial} onChange={() => setSkipping(!skipsSpatial)} />
        Leave out the stages that need passes of their own, such as bloom
      </label>
    </WriteForm>
  );
}
