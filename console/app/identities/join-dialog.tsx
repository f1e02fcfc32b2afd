import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { JoinWish, ObjectPlace } from "../../api/types.ts";
import { act } from "../api/client.ts";
import { useLoad } from "../api/use-load.ts";
import { Confirmation } from "../parts/confirmation.tsx";
import { Checkbox } from "../parts/fields.tsx";
import { IdentityPicker } from "../parts/place-picker.tsx";
import { announce } from "../state/overlays.ts";
import { capitalized } from "../text/words.ts";

/** A manual join can be confirmed only once the server has said what follows from it. */
export function JoinDialog({ wish, children }: { wish: JoinWish; children?: ComponentChildren }) {
  const isWhole = wish.action !== "link" || wish.identity !== undefined;
  const { data, error, isBusy } = useLoad(JSON.stringify(wish), async () =>
    isWhole ? act("/joins/preview", {}, wish) : undefined,
  );
  const outlook = isBusy ? undefined : data;
  const perform = async () => announce((await act("/joins", {}, wish)).consequence);
  const label = capitalized(wish.action);
  return (
    <Confirmation
      title={wish.action === "lift" ? "Lift the rulings on this object?" : `${label} this object?`}
      consequence={outlook && [outlook.consequence, ...outlook.follows].join("\n")}
      error={error}
      deeds={[{ label, perform: outlook && perform }]}
    >
      {children}
    </Confirmation>
  );
}

export function LinkDialog({ space, anchor }: ObjectPlace) {
  const [chosen, choose] = useState<{ identity: string }>();
  const [replace, setReplace] = useState(false);
  return (
    <JoinDialog wish={{ action: "link", space, anchor, replace, ...chosen }}>
      <IdentityPicker chosen={chosen} onChoose={choose} />
      <Checkbox
        label={`Replace the object that they have in ${space}`}
        checked={replace}
        onChange={setReplace}
      />
    </JoinDialog>
  );
}
