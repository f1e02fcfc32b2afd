import type { Place } from "../../api/types.ts";
import { Icon } from "../parts/icon.tsx";
import { hrefOf } from "../state/route.ts";

export function TryLink({ on }: { on: Place }) {
  return (
    <a class="button button-plain" href={hrefOf("rules", { ...on })}>
      <Icon name="rules" />
      Try an expression
    </a>
  );
}
