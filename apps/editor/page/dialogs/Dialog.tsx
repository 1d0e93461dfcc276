import { type ComponentChildren, type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { IconButton } from "../Icon";
import type { Remark, Written } from "../protocol";

/** Shows a modal dialog until its content answers, or with null until the user closes it. */
export function showDialog<Answer>(
  title: string,
  content: (answer: (value: Answer) => void) => ComponentChildren,
): Promise<Answer | null> {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.ariaLabel = title;
  return new Promise((resolve) => {
    const answer = (value: Answer | null): void => {
      dialog.close();
      render(null, dialog);
      dialog.remove();
      resolve(value);
    };
    dialog.addEventListener("cancel", () => answer(null));
    render(
      <>
        <header>
          <h2>{title}</h2>
          <IconButton icon="close" label="Close" onClick={() => answer(null)} />
        </header>
        {content(answer)}
      </>,
      dialog,
    );
    dialog.showModal();
    dialog.querySelector<HTMLElement>("[autofocus]")?.focus();
  });
}

/** Its button wakes late and Cancel has the focus, so that no double click or second Enter can agree. */
function Replacing({ paths, answer }: { paths: string[]; answer: (agrees: boolean) => void }): JSX.Element {
  const [isAwake, setAwake] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setAwake(true), 600);
    return () => clearTimeout(timer);
  }, []);
  return (
    <>
      <ul class="list names">
        {paths.slice(0, 200).map((path) => (
          <li key={path}>{path}</li>
        ))}
      </ul>
      <footer>
        <button type="button" class="danger" disabled={!isAwake} onClick={() => answer(true)}>
          Replace
        </button>
        <button type="button" autofocus onClick={() => answer(false)}>
          Cancel
        </button>
      </footer>
    </>
  );
}

/** Writes, and asks before any file is replaced. Null if the user declines. */
export async function writeOrAsk(write: (replaces: string[]) => Promise<Written>): Promise<Remark[] | null> {
  for (let replaces: string[] = []; ; ) {
    const { inTheWay, remarks } = await write(replaces);
    if (inTheWay.length === 0) return remarks;
    const title =
      inTheWay.length === 1 ? "A file is there already" : `${inTheWay.length} files are there already`;
    if (!(await showDialog<boolean>(title, (answer) => <Replacing paths={inTheWay} answer={answer} />)))
      return null;
    replaces = inTheWay;
  }
}

export function askWhichGame(): Promise<string | null> {
  return showDialog<string>(
    "Which game are these draw parameters from?",
    (answer): JSX.Element => (
      <footer>
        <button type="button" onClick={() => answer("sekiro")}>
          Sekiro
        </button>
        <button type="button" onClick={() => answer("elden-ring")}>
          Elden Ring
        </button>
      </footer>
    ),
  );
}
