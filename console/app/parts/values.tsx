import type { Texts } from "../../api/types.ts";
import { numeral } from "../text/numbers.ts";
import { PlaceLink } from "./links.tsx";
import { Text } from "./text.tsx";

interface Props {
  of: Texts;
  /** Marks values that go or come. Those that are also in `beside` do neither. */
  mark?: "del" | "ins" | "mark";
  beside?: Texts;
}

export function Values({ of: { values, more, identities }, mark, beside }: Props) {
  return (
    <span class="values">
      {values.length === 0 && <span class="faint">no value</span>}
      {values.map((value, index) => {
        const identity = identities?.[index];
        const Mark = mark && !beside?.values.includes(value) ? mark : "span";
        return (
          <Mark key={index}>
            {identity ? (
              <PlaceLink to={{ identity }} label={value} />
            ) : (
              <Text of={value} dir="auto" />
            )}
          </Mark>
        );
      })}
      {more ? <span class="faint">and {numeral(more)} more</span> : null}
    </span>
  );
}
