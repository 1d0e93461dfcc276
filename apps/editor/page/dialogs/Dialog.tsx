import { type ComponentChildren, type JSX, render } from "preact";
import { IconButton } from "../Icon";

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
  });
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
