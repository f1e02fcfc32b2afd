import { useEffect } from "preact/hooks";
import type { Place } from "../../api/types.ts";
import { Card } from "../parts/card.tsx";
import { Select } from "../parts/fields.tsx";
import { IdentityPicker, ObjectPicker } from "../parts/place-picker.tsx";
import { currentQuery, type Route, refine, useRoute } from "../state/route.ts";
import { useDraft } from "../state/use-draft.ts";
import { TrialResult } from "./trial-result.tsx";

// A trial is kept in the address, so that a link shows it to someone else.

const FIELD = "expression";
const NOBODY = { identity: undefined, space: undefined, anchor: undefined };

/** Puts an expression in the box, for objects of that space or else for identities. */
export function tryOn(expression: string, space: string | undefined): void {
  refine({ expression, ...(space !== currentQuery().space && { ...NOBODY, space }) });
  focusField();
}

function focusField(): void {
  document.getElementById(FIELD)?.focus();
}

export function TrialBox({ spaces }: { spaces: readonly string[] }) {
  const { query } = useRoute();
  const { expression = "", space } = query;
  const on = placeIn(query);
  // On a narrow screen the box is below the rules, and someone who came for it is taken there.
  useEffect(() => {
    if (on) focusField();
  }, []);
  const choose = (place: Place) => refine({ ...NOBODY, ...place });
  const sides = [
    { value: undefined, label: "An identity, as exports see it" },
    ...spaces.map((id) => ({ value: id, label: `An object of ${id}` })),
  ];
  return (
    <Card title="Try an expression" note="It changes nothing">
      <div class="padded stack">
        <ExpressionField expression={expression} />
        {expression.trim() && on ? (
          <TrialResult expression={expression} on={on} />
        ) : (
          <p class="muted">Give an expression, and choose what to try it on.</p>
        )}
        <Select
          label="Try it on"
          value={space}
          options={sides}
          onChange={(space) => refine({ ...NOBODY, space })}
        />
        {space ? (
          <ObjectPicker key={space} space={space} chosen={on} onChoose={choose} />
        ) : (
          <IdentityPicker chosen={on} onChoose={choose} />
        )}
      </div>
    </Card>
  );
}

function ExpressionField({ expression }: { expression: string }) {
  const [text, type] = useDraft(expression, (expression) => refine({ expression }));
  return (
    <textarea
      id={FIELD}
      aria-label="Expression"
      placeholder='givenName + " " + sn'
      rows={3}
      spellcheck={false}
      autocapitalize="off"
      value={text}
      onInput={({ currentTarget }) => type(currentTarget.value)}
    />
  );
}

function placeIn({ identity, space, anchor }: Route["query"]): Place | undefined {
  if (space) return anchor ? { space, anchor } : undefined;
  return identity ? { identity } : undefined;
}
