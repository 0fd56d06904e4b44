import { type ReactNode, useId, useState } from "react";

import { useChange } from "../api/queries.ts";
import { Problem } from "./Loaded.tsx";

type Values = Record<string, string | undefined>;

interface ActionProps<Output> {
  /** On the button, and again on the one that confirms. */
  verb: string;
  /** What it is done to, which tells apart the buttons of a list. */
  on: string;
  tone?: "primary" | "danger";
  /** Takes the values of the named fields among `children`. */
  run: (values: Values, form: FormData) => Promise<Output>;
  then?: (output: Output) => unknown;
  children?: ReactNode;
}

function Dialog<Output>({ close, ...action }: ActionProps<Output> & { close: () => void }) {
  const id = useId();
  const change = useChange(async (form: HTMLFormElement) => {
    const data = new FormData(form);
    const output = await action.run(Object.fromEntries(data) as Values, data);
    form.closest("dialog")?.close();
    action.then?.(output);
  });
  return (
    <dialog ref={show} aria-labelledby={id} onClose={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!change.isPending) change.mutate(event.currentTarget);
        }}
      >
        <h2 id={id}>
          {action.verb} {action.on}
        </h2>
        {action.children}
        <Problem error={change.error} />
        <div className="actions">
          <button type="button" onClick={(event) => event.currentTarget.closest("dialog")?.close()}>
            Go back
          </button>
          <button className={action.tone === "danger" ? "primary danger" : "primary"}>
            {change.isPending ? "Working…" : action.verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}

function show(dialog: HTMLDialogElement | null) {
  if (dialog && !dialog.open) dialog.showModal();
}

/** A button that asks, in a dialog, before it changes something. */
export function Action<Output>({ title, ...action }: ActionProps<Output> & { title?: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button className={action.tone} onClick={() => setOpen(true)}>
        {title ?? action.verb}
        {!title && <span className="unseen"> {action.on}</span>}
      </button>
      {open && <Dialog {...action} close={() => setOpen(false)} />}
    </>
  );
}

interface InputProps {
  label: string;
  name: string;
  initial?: string;
  example?: string;
  optional?: boolean;
}

export function Input({ label, name, initial, example, optional }: InputProps) {
  return (
    <label>
      {label}
      <input
        name={name}
        defaultValue={initial}
        placeholder={example}
        required={!optional}
        autoComplete="off"
        spellCheck={false}
      />
    </label>
  );
}
