import type { Place } from "../../api/types.ts";
import { hrefOf, hrefOfPlace } from "../state/route.ts";
import { Text } from "./text.tsx";

export function PlaceLink({ to, label }: { to: Place; label: string }) {
  return (
    <a href={hrefOfPlace(to)}>
      <Text of={label} />
    </a>
  );
}

export function RunLink({ run }: { run: string }) {
  return (
    <a class="id" href={hrefOf(`runs/${run}`)}>
      {run}
    </a>
  );
}

export function SpaceLink({ space }: { space: string }) {
  return <a href={hrefOf("spaces", { space })}>{space}</a>;
}
