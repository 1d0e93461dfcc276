import type { JSX } from "preact";
import { start } from "./api";
import { ColourPicker } from "./controls/ColourPicker";
import { NumberField, Slider } from "./controls/Slider";
import { chooseFile } from "./dialogs/FileBrowser";
import { attempt } from "./messages";
import { changeGame, signed, useBuiltInLook } from "./opening";
import { Pixels } from "./Pixels";
import { nameOf } from "./paths";
import { picture, probe, thumbnails } from "./pipeline";
import type { Game, Light, PictureFacts, Triple } from "./types";
import { clamp, probed } from "./viewport";
import { edit, work } from "./work";

const frameIndex = (): number =>
  picture.value?.frames.findIndex(({ path }) => path === work.value.source.path) ?? -1;

function showFrame(index: number): void {
  const frames = picture.value?.frames ?? [];
  const frame = frames[clamp(index, 0, frames.length - 1)];
  if (frame)
    edit(({ source }) => {
      source.path = frame.path;
    }, "frame");
}

export function stepFrame(by: number): void {
  showFrame(frameIndex() + by);
}

function ImagePanel({ facts }: { facts: PictureFacts }): JSX.Element {
  const { source } = work.value;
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
            value={source.layer ?? facts.layer}
            onChange={({ currentTarget }) =>
              edit((draft) => {
                draft.source.layer = currentTarget.value;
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
      <label class="row">
        Space
        <select
          value={source.space ?? ""}
          onChange={({ currentTarget }) =>
            edit((draft) => {
              draft.source.space = currentTarget.value || null;
            })
          }
        >
          <option value="">
            {source.space ? "as the file says" : facts.signal + (facts.isTagged ? "" : " (untagged)")}
          </option>
          {[...new Set([...start.spaces, source.space ?? "linear"])].map((space) => (
            <option key={space}>{space}</option>
          ))}
        </select>
      </label>
      {facts.isInNits && (
        <div class="row" title="Where SDR white lies in the screenshot, in cd/m². By default it is 203.">
          SDR white
          <NumberField
            label="SDR white"
            value={source.whiteNits ?? undefined}
            legal={[10, 10000]}
            onChange={(nits) =>
              edit((draft) => {
                draft.source.whiteNits = nits ?? null;
              })
            }
          />
        </div>
      )}
      {facts.clipSeconds !== null && (
        <div
          class="row"
          title={`The frame to show, in seconds. The clip has ${facts.clipSeconds.toFixed(1)}.`}
        >
          Time
          <NumberField
            label="Time"
            value={source.atSeconds ?? 0}
            legal={[0, facts.clipSeconds]}
            onChange={(seconds) =>
              edit((draft) => {
                draft.source.atSeconds = seconds ?? null;
              })
            }
          />
        </div>
      )}
      {(facts.isPanorama || facts.size[0] >= 2 * facts.size[1]) && (
        <label class="row" title="Its left edge meets its right, so effects carry across the seam.">
          Panorama
          <input
            type="checkbox"
            checked={facts.isPanorama}
            disabled={facts.isPanorama && !source.wraps}
            onChange={() =>
              edit((draft) => {
                draft.source.wraps = !source.wraps;
              })
            }
          />
        </label>
      )}
      {facts.frames.length > 1 && (
        <label class="row">
          Frame
          <input
            type="range"
            aria-label="Frame"
            max={facts.frames.length - 1}
            value={frameIndex()}
            onInput={(event) => showFrame(event.currentTarget.valueAsNumber)}
          />
          <output>{facts.frames[frameIndex()]?.number}</output>
        </label>
      )}
    </section>
  );
}

function LightMix({ facts }: { facts: PictureFacts }): JSX.Element {
  const lights = work.value.source.lights ?? facts.lights;
  const change = (index: number, light: Light): void =>
    edit(
      ({ source }) =>
        Object.assign(source, { lights: lights.with(index, light), layer: facts.lightMixLayer }),
      `light ${index}`,
    );
  return (
    <section class="panel" aria-label="LightMix">
      <h2>LightMix</h2>
      {lights.map((light, i) => (
        <div class="light" key={i}>
          <label>
            <input
              type="checkbox"
              checked={light.enabled}
              onChange={() => change(i, { ...light, enabled: !light.enabled })}
            />{" "}
            {light.name}
          </label>
          <ColourPicker
            label={light.name}
            value={light.colour}
            gamma={1}
            onChange={(colour) => change(i, { ...light, colour: colour as Triple })}
          />
          <Slider
            label={`${light.name} intensity`}
            value={light.intensity}
            legal={[-1e6, 1e6]}
            range={[0.01, 100]}
            onChange={(intensity = 1) => change(i, { ...light, intensity })}
          />
        </div>
      ))}
    </section>
  );
}

function GamePanel({ game }: { game: Game }): JSX.Element {
  const chooseGrading = async (): Promise<void> =>
    changeGame({ ...game, grading: (await chooseFile("Choose the map's grading package")) ?? game.grading });
  return (
    <section class="panel" aria-label="Draw parameters">
      <h2>
        Draw parameters <small>{game.game}</small>
      </h2>
      <div class="row">
        Hour
        <Slider
          label="Hour"
          value={game.hour}
          legal={[0, 24]}
          range={[0, 24]}
          onChange={(hour = 12) => attempt(() => changeGame({ ...game, hour }))}
        />
      </div>
      <div class="row">
        Grading
        <button
          type="button"
          class="file"
          aria-label="Grading package"
          onClick={() => attempt(chooseGrading)}
        >
          {game.grading ? nameOf(game.grading) : "Choose…"}
        </button>
      </div>
    </section>
  );
}

function Gallery(): JSX.Element {
  return (
    <section class="panel gallery" aria-label="Looks">
      <h2>Looks</h2>
      <div class="scrolls">
        {start.looks.map(({ name, description }) => {
          const view = thumbnails.value[name];
          return (
            <button
              type="button"
              key={name}
              title={description}
              aria-pressed={work.value.name === name}
              onClick={() => attempt(() => useBuiltInLook(name))}
            >
              <span class="thumbnail">{view && <Pixels pixels={view.pixels} />}</span>
              {name}
              {view && view.stops !== 0 && <small> {signed(view.stops)} EV</small>}
            </button>
          );
        })}
      </div>
    </section>
  );
}

function shown(x: number | null): string {
  if (x === null) return "NaN";
  if (x !== 0 && (Math.abs(x) < 1e-3 || Math.abs(x) >= 1e4)) return x.toExponential(1);
  return Math.abs(x) < 1 ? x.toFixed(4) : x.toPrecision(4);
}

function Probe(): JSX.Element {
  const place = probed.value;
  return (
    <section class="panel probe" aria-label="Probe">
      <h2>
        Probe <small>{place && `${place.pixel.join(", ")}${place.isPinned ? ", pinned" : ""}`}</small>
      </h2>
      {!place && <p class="hint">Point at the picture to see a pixel after every stage. Click to pin it.</p>}
      {place && (
        <table>
          <tbody>
            {probe.value.map(({ id, value, signal }) => (
              <tr key={id} title={`${id}: ${value.join(", ")} in ${signal}`}>
                <th scope="row">{id.slice(id.indexOf(".") + 1)}</th>
                {value.map((x, c) => (
                  <td key={c}>{shown(x)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

export function Sidebar(): JSX.Element {
  const facts = picture.value;
  return (
    <aside class="sidebar" aria-label="Image and looks">
      <div class="scrolls source">
        {facts && <ImagePanel facts={facts} />}
        {facts && facts.lights.length > 0 && <LightMix facts={facts} />}
        {work.value.game && <GamePanel game={work.value.game} />}
      </div>
      <Gallery />
      <Probe />
    </aside>
  );
}
