import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { start } from "../api";
import { attempt } from "../messages";
import { addStep } from "../steps";
import type { Stage } from "../types";
import { showDialog } from "./Dialog";

export function Fidelity({ stage }: { stage: Stage }): JSX.Element {
  return (
    <span class={`fidelity ${stage.fidelity}`} title={`Source: ${stage.source}`}>
      {stage.fidelity}
    </span>
  );
}

function StageList({ answer }: { answer: (type: string) => void }): JSX.Element {
  const [search, setSearch] = useState("");
  const wanted = search.toLowerCase().trim().replaceAll("_", " ");
  const rank = ({ type, summary }: Stage): number => {
    const name = type.replaceAll("_", " ");
    return [name === wanted, name.includes(wanted), summary.toLowerCase().includes(wanted)].indexOf(true);
  };
  const found = start.catalogue.stages.filter((stage) => rank(stage) >= 0).sort((a, b) => rank(a) - rank(b));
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
        {found.map((stage) => (
          <button type="button" key={stage.type} onClick={() => answer(stage.type)}>
            <b>{stage.type}</b> <Fidelity stage={stage} />
            <small>{stage.summary}</small>
          </button>
        ))}
        {found.length === 0 && <p>No stage matches.</p>}
      </div>
    </>
  );
}

export async function chooseStage(): Promise<void> {
  const type = await showDialog<string>("Add a stage", (answer) => <StageList answer={answer} />);
  if (type) attempt(() => addStep(type));
}
