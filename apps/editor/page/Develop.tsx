// The right-hand side: the everyday controls, or every stage.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { chooseStage } from "./dialogs/AddStage";
import { attempt } from "./messages";
import { Basic } from "./panels/Basic";
import { Histogram } from "./ScopeRow";
import { Stack } from "./Stack";
import { addStep, newest } from "./steps";

const tabs = ["Basic", "Stages"] as const;
const tab = signal(sessionStorage.getItem("tab") ?? "Basic");
const help = signal("");

function showTab(name: string): void {
  tab.value = name;
  sessionStorage.setItem("tab", name);
}

export function toggleTab(): void {
  showTab(tab.value === "Basic" ? "Stages" : "Basic");
}

export function addStage(): void {
  attempt(async () => {
    const type = await chooseStage();
    if (!type) return;
    newest.value = await addStep(type);
    showTab("Stages");
  });
}

function Help(): JSX.Element {
  return (
    <p class="help">
      {help.value || "Point at a control to read about it. Double-click a slider to reset it."}
    </p>
  );
}

export function Develop(): JSX.Element {
  const explain = ({ target }: Event): void => {
    help.value = (target as Element).closest<HTMLElement>("[data-help]")?.dataset.help ?? "";
  };
  return (
    <aside class="stack" aria-label="Controls" onPointerOver={explain} onFocusIn={explain}>
      <Histogram />
      <header class="heading">
        {tabs.map((name) => (
          <button
            type="button"
            class="tab"
            key={name}
            title="T"
            aria-pressed={tab.value === name}
            onClick={() => showTab(name)}
          >
            {name}
          </button>
        ))}
        <button type="button" class="last" title="A" onClick={addStage}>
          Add stage
        </button>
      </header>
      <div class="scrolls">{tab.value === "Basic" ? <Basic /> : <Stack />}</div>
      <Help />
    </aside>
  );
}
