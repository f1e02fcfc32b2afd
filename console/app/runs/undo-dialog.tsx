import { useState } from "preact/hooks";
import { Confirmation } from "../parts/confirmation.tsx";
import { Radios } from "../parts/fields.tsx";
import { type Fate, previewUndo, startUndo } from "./starting.ts";

const FATES = [
  { value: "keep", label: "Keep" },
  { value: "disable", label: "Disable" },
  { value: "delete", label: "Delete" },
] as const;

interface Props {
  run: string;
  consequences: Readonly<Record<Fate, string>>;
}

export function UndoDialog({ run, consequences }: Props) {
  const [fate, setFate] = useState<Fate>("keep");
  const hasCreated = consequences.keep !== consequences.delete;
  return (
    <Confirmation
      title="Undo this run?"
      consequence={consequences[fate]}
      deeds={[
        { label: "Preview", kind: "plain", perform: () => previewUndo(run, fate) },
        { label: "Undo", kind: "danger", perform: () => startUndo(run, fate) },
      ]}
    >
      {hasCreated && (
        <Radios label="Accounts that it created" value={fate} options={FATES} onChange={setFate} />
      )}
    </Confirmation>
  );
}
