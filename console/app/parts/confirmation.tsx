import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/client.ts";
import { refresh } from "../api/use-load.ts";
import { dialog } from "../state/overlays.ts";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";
import { Text } from "./text.tsx";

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
  const [own] = useState(dialog.get);
  useLayoutEffect(() => element.current?.showModal(), []);

  /** Closing gives the focus back. The event for it comes late, when another may be open. */
  function close(): void {
    element.current?.close();
    if (dialog.get() === own) dialog.set(undefined);
  }

  async function attempt({ perform }: Deed): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    try {
      await perform?.();
      close();
    } catch (cause) {
      setFailure(messageOf(cause));
    }
    setBusy(false);
    refresh();
  }

  return (
    <dialog ref={element} aria-labelledby={`${id}-title`} aria-describedby={id} onClose={close}>
      <h2 id={`${id}-title`}>{title}</h2>
      {children}
      <p id={id} class="consequence" aria-live="polite">
        <Text of={consequence} />
      </p>
      {(failure ?? error) && (
        <Notice tone="bad">
          <Text of={failure ?? error} />
        </Notice>
      )}
      <div class="dialog-buttons" aria-busy={isBusy}>
        <Button onClick={close}>Cancel</Button>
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
