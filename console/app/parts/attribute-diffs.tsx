import type { AttributeDiff } from "../../api/types.ts";
import { Values } from "./values.tsx";

interface Props {
  of: readonly AttributeDiff[];
  titles?: readonly [before: string, after: string];
}

/** A side on which no attribute has a value is left out, as before an account was created. */
export function AttributeDiffs({ of: diffs, titles = ["Before", "After"] }: Props) {
  if (diffs.length === 0) return null;
  const hasBefore = diffs.some(({ before }) => before.values.length > 0);
  return (
    <table class="grid attribute-diffs">
      <thead>
        <tr>
          <th scope="col">Attribute</th>
          {hasBefore && <th scope="col">{titles[0]}</th>}
          <th scope="col">{titles[1]}</th>
        </tr>
      </thead>
      <tbody>
        {diffs.map(({ attribute, before, after, note }) => (
          <tr key={attribute}>
            <th scope="row">{attribute}</th>
            {hasBefore && (
              <td>
                <Values of={before} mark="del" beside={after} />
              </td>
            )}
            <td>
              <Values of={after} mark="ins" beside={before} />
              {note && <span class="note">{note}</span>}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
