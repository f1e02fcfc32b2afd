import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/client.ts";
import { refresh } from "../api/use-load.ts";
import { dialog } from "../state/overlays.ts";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";

export interface Deed {
  readonly label: string;
  readonly kind?: "plain" | "primary" | "danger";
  /** Absent while it cannot be done. */
  readonly perform?: () => Promise<unknown>;
}

interface Props {
  title: string;
  /** As the API words it. */
  consequence?: string;
  /** Why there is no consequence to show. */
  error?: string;
  deeds: readonly Deed[];
  children?: ComponentChildren;
}

/** Asks before anything is changed, and stays open if that fails. Put it in the `dialog` store. */
export function Confirmation({ title, consequence, error, deeds, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  const id = useId();
  useLayoutEffect(() => element.current?.showModal(), []);

  async function attempt({ perform }: Deed): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    try {
      await perform?.();
      element.current?.close();
    } catch (cause) {
      setFailure(messageOf(cause));
    }
    setBusy(false);
    refresh();
  }

  return (
    <dialog
      ref={element}
      aria-labelledby={`${id}-title`}
      aria-describedby={id}
      onClose={() => dialog.set(undefined)}
    >
      <h2 id={`${id}-title`}>{title}</h2>
      {children}
      <p id={id} class="consequence" aria-live="polite">
        {consequence}
      </p>
      {(failure ?? error) && <Notice tone="bad">{failure ?? error}</Notice>}
      <div class="dialog-buttons" aria-busy={isBusy}>
        <Button onClick={() => element.current?.close()}>Cancel</Button>
        {deeds.map((deed) => (
          <Button
            key={deed.label}
            kind={deed.kind ?? "primary"}
            disabled={!deed.perform}
            onClick={() => attempt(deed)}
          >
            {deed.label}
          </Button>
        ))}
      </div>
    </dialog>
  );
}
