import type { ObjectDetail } from "../../api/types.ts";
import { Button } from "../parts/button.tsx";
import { dialog } from "../state/overlays.ts";
import { useIsOperator } from "../state/session.ts";
import { capitalized } from "../text/words.ts";
import { JoinDialog, LinkDialog } from "./join-dialog.tsx";

const ACTIONS = {
  linked: ["link", "unlink", "exclude", "project"],
  unlinked: ["link", "exclude", "project"],
  excluded: ["include"],
  "out of scope": [],
  gone: [],
} as const;

export function JoinButtons({ object }: { object: ObjectDetail }) {
  const { space, anchor, state, hasRuling } = object;
  if (!useIsOperator()) return null;
  const actions = hasRuling ? [...ACTIONS[state], "lift" as const] : ACTIONS[state];
  return actions.map((action) =>
    action === "link" ? (
      <Button key={action} onClick={() => dialog.set(<LinkDialog space={space} anchor={anchor} />)}>
        Link to…
      </Button>
    ) : (
      <Button
        key={action}
        onClick={() => dialog.set(<JoinDialog wish={{ action, space, anchor }} />)}
      >
        {action === "lift" ? "Lift rulings" : capitalized(action)}
      </Button>
    ),
  );
}
