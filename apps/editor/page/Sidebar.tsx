import type { JSX } from "preact";
import { catalogue } from "./api";
import { chooseLook } from "./opening";
import { Pixels } from "./Pixels";
import { GamePanel } from "./panels/Game";
import { LightMix } from "./panels/LightMix";
import { PicturePanel } from "./panels/Picture";
import { Probe } from "./panels/Probe";
import { lookThumbnails, picture } from "./pipeline";
import { work } from "./work";

/** The everyday ones come first. */
const first = ["default", "balanced", "gt7", "agx-blender", "aces2", "pbr-neutral", "corona", "as-is"];
const rank = (name: string): number => (first.includes(name) ? first.indexOf(name) : first.length);
const looks = [
  { name: "default", description: "The look that each file gets with none chosen." },
  ...catalogue.looks,
].sort((a, b) => rank(a.name) - rank(b.name));

function Gallery(): JSX.Element {
  const chosen = work.value.followsFile ? "default" : work.value.name;
  return (
    <section class="panel gallery" aria-label="Looks">
      <h2>Looks</h2>
      <div class="scrolls">
        {looks.map(({ name, description }) => {
          const view = lookThumbnails.value[name];
          return (
            <button
              type="button"
              key={name}
              title={description}
              aria-pressed={chosen === name}
              onClick={() => chooseLook(name)}
            >
              <span class="thumbnail">{view && <Pixels pixels={view.pixels} />}</span>
              {name === "default" ? "The file's own" : name}
            </button>
          );
        })}
      </div>
    </section>
  );
}

export function Sidebar(): JSX.Element {
  const facts = picture.value;
  const grade = work.value.look.steps.find(({ id }) => id === "fromsoft.grade");
  return (
    <aside class="sidebar" aria-label="Image and looks">
      <div class="scrolls source">
        {facts && <PicturePanel facts={facts} />}
        {facts && (facts.lights.length > 0 || facts.hasDenoised) && <LightMix facts={facts} />}
        {grade && <GamePanel grade={grade} />}
      </div>
      <Gallery />
      <Probe />
    </aside>
  );
}
