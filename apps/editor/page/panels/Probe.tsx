import type { JSX } from "preact";
import { probe } from "../pipeline";
import { probed } from "../viewport";

function written(x: number | null): string {
  if (x === null) return "NaN";
  if (x !== 0 && (Math.abs(x) < 1e-3 || Math.abs(x) >= 1e4)) return x.toExponential(1);
  return Math.abs(x) < 1 ? x.toFixed(4) : x.toPrecision(4);
}

export function Probe(): JSX.Element {
  const place = probed.value;
  return (
    <section class="panel probe" aria-label="Probe">
      <h2>
        Probe <small>{place && `${place.pixel.join(", ")}${place.isPinned ? ", pinned" : ""}`}</small>
      </h2>
      {!place && (
        <p class="hint">
          Point at the picture to see a pixel after every stage. Click, or press P, to pin it.
        </p>
      )}
      {place && (
        <table>
          <tbody>
            {probe.value.map(({ id, value, signal }) => (
              <tr key={id} title={`${id}: ${value.join(", ")} in ${signal}`}>
                <th scope="row">{id.slice(id.indexOf(".") + 1)}</th>
                {value.map((x, c) => (
                  <td key={c}>{written(x)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
