import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ask, catalogue, stageOf } from "./api";
import { Controls } from "./controls/Controls";
import { Fidelity } from "./dialogs/AddStage";
import { Icon, IconButton } from "./Icon";
import { fidelities, lookFault, sliders } from "./pipeline";
import type { ParameterInfo, StepData } from "./protocol";
import { noSettings } from "./settings";
import { changeStep, duplicateStep, moveStep, newest, removeStep, unfolded } from "./steps";
import { edit, work } from "./work";

const drag = signal<{ id: string; to: number } | null>(null);

function Fold(props: { id: string; isOpen: boolean; children: ComponentChildren }): JSX.Element {
  return (
    <button
      type="button"
      class="bare title"
      aria-expanded={props.isOpen}
      onClick={() => {
        unfolded.value = { ...unfolded.value, [props.id]: !props.isOpen };
      }}
    >
      <Icon name="fold" />
      <span>{props.children}</span>
    </button>
  );
}

/** Dragged with the pointer, or moved with the arrow keys. */
function Grip({ id, index }: { id: string; index: number }): JSX.Element {
  const follow = (event: PointerEvent): void => {
    const others = [...document.querySelectorAll(".step > header")].filter((_, i) => i !== index);
    drag.value = {
      id,
      to: others.filter((header) => header.getBoundingClientRect().top + 14 < event.clientY).length,
    };
  };
  return (
    <button
      type="button"
      class="bare handle"
      aria-label={`Move ${id}`}
      title="Drag, or use the arrow keys, to reorder"
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && follow(event)}
      onLostPointerCapture={() => {
        if (drag.value) moveStep(id, drag.value.to);
        drag.value = null;
      }}
      onKeyDown={(event) => {
        if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
        const grip = event.currentTarget;
        event.preventDefault();
        moveStep(id, index + (event.key === "ArrowUp" ? -1 : 1));
        requestAnimationFrame(() => grip.focus());
      }}
    >
      <Icon name="grip" />
    </button>
  );
}

/** The stage's own, and those that its text declares. Text with a mistake in it leaves them as they were. */
function useParameters({ type, settings: { values } }: StepData): ParameterInfo[] {
  const own = stageOf(type).parameters;
  const [all, setAll] = useState(own);
  const declaring = JSON.stringify(
    Object.fromEntries(own.filter((each) => each.declares).map(({ name }) => [name, values[name]])),
  );
  useEffect(() => {
    if (own.some((each) => each.declares))
      ask("parameters", { type, values: JSON.parse(declaring) }).then(setAll, () => {});
    else setAll(own);
  }, [type, own, declaring]);
  return all;
}

function StepCard({ step, index, count }: { step: StepData; index: number; count: number }): JSX.Element {
  const { id, type } = step;
  const stage = stageOf(type);
  const parameters = useParameters(step);
  const isOpen = unfolded.value[id] ?? (count <= 3 || index === 0 || type === "lut");
  const card = useRef<HTMLElement>(null);
  const isNewest = newest.value === id;
  useEffect(() => {
    if (!isNewest) return;
    card.current?.scrollIntoView({ block: "nearest" });
    card.current?.querySelector<HTMLElement>(".controls :is(input, select, button, [tabindex])")?.focus();
    newest.value = "";
  }, [isNewest]);
  const fidelity = fidelities.value[id] ?? stage.fidelity;
  const from = work.value.look.steps.findIndex((each) => each.id === drag.value?.id);
  const marks = [
    !step.enabled && "off",
    lookFault.value?.text.startsWith(`${id}: `) && "faulty",
    index === from && "dragged",
    drag.value?.to === index && index !== from && (index < from ? "drop-above" : "drop-below"),
  ];
  return (
    <section ref={card} class={["card step", ...marks.filter(Boolean)].join(" ")} aria-label={id}>
      <header data-help={`${stage.summary} Fidelity: ${fidelity}. Source: ${stage.source}.`}>
        <Grip id={id} index={index} />
        <input
          type="checkbox"
          aria-label={`Use ${id}`}
          checked={step.enabled}
          onChange={() =>
            changeStep(id, (own) => {
              own.enabled = !own.enabled;
            })
          }
        />
        <Fold id={id} isOpen={isOpen}>
          {id} {!id.startsWith(type) && <small>{type}</small>}
        </Fold>
        <Fidelity stage={{ ...stage, fidelity }} />
        <span class="actions">
          <IconButton
            icon="reset"
            label={`Reset ${id}`}
            onClick={() =>
              changeStep(id, (own) => {
                own.settings = noSettings();
              })
            }
          />
          <IconButton icon="duplicate" label={`Duplicate ${id}`} onClick={() => duplicateStep(id)} />
          <IconButton icon="close" label={`Remove ${id}`} onClick={() => removeStep(id)} />
        </span>
      </header>
      {isOpen && step.input && <p class="hint">Reads {step.input}.</p>}
      {isOpen && (
        <Controls
          type={type}
          id={id}
          parameters={parameters.map((each) => ({
            ...each,
            slider: sliders.value[`${id}.${each.name}`] ?? each.slider,
          }))}
          settings={step.settings}
          change={(change, gesture) => changeStep(id, (own) => change(own.settings), gesture)}
        />
      )}
    </section>
  );
}

function EndCard({ end }: { end: "input" | "output" }): JSX.Element {
  const isOpen = unfolded.value[end] ?? false;
  return (
    <section class="card end" aria-label={end}>
      <header>
        <Fold id={end} isOpen={isOpen}>
          {end}
        </Fold>
      </header>
      {isOpen && (
        <Controls
          type={end}
          id={end}
          parameters={catalogue[end]}
          settings={work.value.look[end]}
          change={(change, gesture) => edit(({ look }) => change(look[end]), gesture)}
        />
      )}
    </section>
  );
}

export function Stack(): JSX.Element {
  const { steps } = work.value.look;
  return (
    <>
      <EndCard end="input" />
      {steps.map((step, index) => (
        <StepCard key={step.id} step={step} index={index} count={steps.length} />
      ))}
      <EndCard end="output" />
    </>
  );
}
