import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { catalogue } from "../api";
import type { StageInfo } from "../protocol";
import { showDialog } from "./Dialog";

export function Fidelity({ stage }: { stage: StageInfo }): JSX.Element {
  return (
    <span class={`fidelity ${stage.fidelity}`} title={`Source: ${stage.source}`}>
      {stage.fidelity}
    </span>
  );
}

/** In the order in which they are listed. */
const groups: [title: string, roles: string[], prefix?: string][] = [
  ["Light", ["exposure", "local tone"]],
  ["Colour, contrast and lens", ["scene light"]],
  ["Grade", ["grade"]],
  ["Tone mappers", ["tone mapper"]],
  ["Corona", [], "corona."],
  ["Sekiro and Elden Ring", [], "fromsoft."],
  ["Light groups and signals", ["light mix", "primaries", "encoding", "resize"]],
];

function groupOf({ type, role }: StageInfo): number {
  const own = groups.findIndex(([, , prefix]) => prefix && type.startsWith(prefix));
  return own >= 0 ? own : groups.findIndex(([, roles]) => roles.includes(role));
}

function StageList({ answer }: { answer: (type: string) => void }): JSX.Element {
  const [search, setSearch] = useState("");
  const wanted = search.toLowerCase().trim().replaceAll("_", " ");
  const rank = ({ type, summary }: StageInfo): number => {
    const name = type.replaceAll("_", " ");
    return [
      name === wanted,
      name.startsWith(wanted),
      name.includes(wanted),
      summary.toLowerCase().includes(wanted),
    ].indexOf(true);
  };
  const found = catalogue.stages
    .filter((stage) => rank(stage) >= 0)
    .sort((a, b) => rank(a) - rank(b) || groupOf(a) - groupOf(b));
  return (
    <>
      <input
        autofocus
        type="search"
        aria-label="Search the stages"
        placeholder="Search, and press Enter for the first"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !found[0]) return;
          event.preventDefault();
          answer(found[0].type);
        }}
      />
      <div class="list stages">
        {found.map((stage, i) => [
          (i === 0 || groupOf(found[i - 1] ?? stage) !== groupOf(stage)) && (
            <h3 key={`group ${i}`}>{groups[groupOf(stage)]?.[0]}</h3>
          ),
          <button type="button" key={stage.type} onClick={() => answer(stage.type)}>
            <b>{stage.type}</b> <Fidelity stage={stage} />
            <small>{stage.summary}</small>
          </button>,
        ])}
        {found.length === 0 && <p>No stage matches.</p>}
      </div>
    </>
  );
}

export function chooseStage(): Promise<string | null> {
  return showDialog<string>("Add a stage", (answer) => <StageList answer={answer} />);
}
