import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { remarkOn } from "../messages";
import type { Remark, Written } from "../protocol";
import { writeOrAsk } from "./Dialog";

/** A form that writes files. It stays open, with the cause, if that fails or the user declines to replace one. */
export function WriteForm(props: {
  verb: string;
  write: (replaces: string[]) => Promise<Written>;
  done: (remarks: Remark[]) => void;
  children: ComponentChildren;
}): JSX.Element {
  const [status, setStatus] = useState({ isBusy: false, error: "" });
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (status.isBusy) return;
    setStatus({ isBusy: true, error: "" });
    try {
      const remarks = await writeOrAsk(props.write);
      setStatus({ isBusy: false, error: "" });
      if (remarks) props.done(remarks);
    } catch (error) {
      setStatus({ isBusy: false, error: remarkOn(error).text });
    }
  };
  return (
    <form onSubmit={submit}>
      {props.children}
      <footer>
        {status.error && (
          <p class="error" role="alert">
            {status.error}
          </p>
        )}
        <button type="submit" class="primary" aria-busy={status.isBusy}>
          {props.verb}
        </button>
      </footer>
    </form>
  );
}

export function Menu(props: {
  label: string;
  value: string;
  choices: [value: string, text: string][];
  onChange: (value: string) => void;
  disabled?: boolean;
}): JSX.Element {
  return (
    <label class="field">
      <span>{props.label}</span>
      <select
        value={props.value}
        disabled={props.disabled}
        onChange={({ currentTarget }) => props.onChange(currentTarget.value)}
      >
        {props.choices.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Text(props: {
  label: string;
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  disabled?: boolean;
  isFirst?: boolean;
  pattern?: string;
}): JSX.Element {
  return (
    <label class="field">
      <span>{props.label}</span>
      <input
        spellcheck={false}
        autofocus={props.isFirst}
        required={props.placeholder === undefined}
        placeholder={props.placeholder}
        pattern={props.pattern}
        disabled={props.disabled}
        value={props.value}
        onInput={({ currentTarget }) => props.onChange(currentTarget.value)}
      />
    </label>
  );
}

export const endingOf = (name: string): string => /\.[a-z][a-z0-9]*$/i.exec(name)?.[0].toLowerCase() ?? "";
export const withEnding = (name: string, ending: string): string =>
  name.slice(0, name.length - endingOf(name).length) + ending;
export const numberOrNull = (text: string): number | null => (text.trim() === "" ? null : Number(text));
