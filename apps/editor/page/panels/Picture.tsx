// How the picture is read.

import type { JSX } from "preact";
import { catalogue } from "../api";
import { NumberField } from "../controls/Slider";
import type { PictureFacts } from "../protocol";
import { kindName, ownName, setForPicture, settingsOf } from "../settings";
import { edit } from "../work";

export function PicturePanel({ facts }: { facts: PictureFacts }): JSX.Element {
  const { space = "", white_nits: whiteNits } = settingsOf(kindName()).values;
  const wraps = [ownName(), kindName()].find((name) => settingsOf(name).values.wrap);
  return (
    <section class="panel" aria-label="Image">
      <h2>
        Image{" "}
        <small>
          {facts.size.join(" × ")}, {facts.format}
        </small>
      </h2>
      {facts.layers.length > 1 && (
        <label class="row">
          Layer
          <select
            value={facts.layer}
            onChange={({ currentTarget }) =>
              edit(({ look }) => {
                look.input.values.layer = currentTarget.value;
              })
            }
          >
            {facts.layers.map((layer) => (
              <option key={layer} value={layer}>
                {layer}
              </option>
            ))}
          </select>
        </label>
      )}
      <label class="row" title={`What ${kindName()} files hold, whatever their tags say.`}>
        Space
        <select
          value={String(space)}
          onChange={({ currentTarget }) =>
            setForPicture(kindName(), "space", currentTarget.value || undefined)
          }
        >
          <option value="">
            {space ? "as the file says" : facts.signal + (facts.isTagged ? "" : " (untagged)")}
          </option>
          {[...new Set([...catalogue.spaces, String(space || "linear")])].map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      </label>
      {facts.isInNits && (
        <div class="row" title="Where SDR white lies in the screenshot, in cd/m².">
          SDR white
          <NumberField
            label="SDR white"
            placeholder="203"
            value={whiteNits as number | undefined}
            legal={[10, 10000]}
            onChange={(nits) => setForPicture(kindName(), "white_nits", nits)}
          />
        </div>
      )}
      {(facts.isPanorama || facts.size[0] >= 2 * facts.size[1]) && (
        <label class="row" title="Its left edge meets its right, so effects carry across the seam.">
          Panorama
          <input
            type="checkbox"
            checked={facts.isPanorama}
            disabled={facts.isPanorama && !wraps}
            onChange={() => setForPicture(wraps ?? ownName(), "wrap", wraps ? undefined : true)}
          />
        </label>
      )}
    </section>
  );
}
