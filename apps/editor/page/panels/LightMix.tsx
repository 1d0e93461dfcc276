// A Corona render's lights, and its denoising.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ask, newestOnly } from "../api";
import { ColourPicker } from "../controls/ColourPicker";
import { Slider } from "../controls/Slider";
import { attempt } from "../messages";
import type { LightInfo, PictureFacts } from "../protocol";
import { setValue } from "../settings";
import { edit, work } from "../work";

const setLight = newestOnly(async ([light, layer]: [LightInfo, string]) => {
  const { input } = await ask("change", { look: work.value.look, light });
  edit(({ look }) => {
    look.input = { ...input, values: { ...input.values, layer } };
  }, `light ${light.name}`);
});

function Light({ known, layer }: { known: LightInfo; layer: string }): JSX.Element {
  // The control follows the hand at once, and the picture when it can.
  const [moved, setMoved] = useState<LightInfo | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setMoved(null), 600);
    return () => clearTimeout(timer);
  }, [moved, known]);
  const light = moved ?? known;
  const change = (changes: Partial<LightInfo>): void => {
    setMoved({ ...light, ...changes });
    attempt(() => setLight([{ ...light, ...changes }, layer]));
  };
  return (
    <div class="light">
      <label>
        <input type="checkbox" checked={light.isOn} onChange={() => change({ isOn: !light.isOn })} />{" "}
        {light.name}
      </label>
      <ColourPicker
        label={light.name}
        value={light.colour}
        gamma={1}
        onChange={(colour) => change({ colour })}
      />
      <Slider
        label={`${light.name} intensity`}
        value={light.intensity}
        legal={[-1e6, 1e6]}
        range={[0.01, 100]}
        onChange={(intensity = 1) => change({ intensity })}
      />
    </div>
  );
}

export function LightMix({ facts }: { facts: PictureFacts }): JSX.Element {
  return (
    <section class="panel" aria-label="LightMix">
      <h2>{facts.lights.length > 0 ? "LightMix" : "Denoising"}</h2>
      {facts.lights.map((light) => (
        <Light key={light.name} known={light} layer={facts.lightMixLayer} />
      ))}
      {facts.hasDenoised && (
        <div class="row">
          Denoise
          <Slider
            label="Denoise"
            value={(work.value.look.input.values.denoise_blend as number) ?? 0}
            legal={[0, 1]}
            range={[0, 1]}
            onChange={(blend) => edit(({ look }) => setValue(look.input, "denoise_blend", blend), "denoise")}
          />
        </div>
      )}
    </section>
  );
}
