import type { InboxEntry, SideBySide } from "../../api/types.ts";
import { PlaceLink } from "../parts/links.tsx";
import { Text } from "../parts/text.tsx";
import { Values } from "../parts/values.tsx";
import { Answers } from "./answers.tsx";

interface Props {
  entry: InboxEntry;
  comparison: SideBySide;
}

export function Comparison({ entry, comparison: { subject, candidates, rows } }: Props) {
  const offers = [...entry.answers, ...entry.joins];
  const canChoose = offers.some(({ choice, refusal }) => choice && !refusal);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section class="scroller" tabIndex={0} aria-label={`Candidates of item ${entry.id}`}>
      <table class="grid comparison">
        <thead>
          <tr>
            <th scope="col">Attribute</th>
            <th scope="col">
              Waiting
              <span class="party">
                <Text of={subject} />
              </span>
            </th>
            {candidates.map(({ label, place, unavailable }, index) => (
              <th key={index} scope="col">
                Candidate {index + 1}
                <span class="party">
                  <PlaceLink to={place} label={label} />
                </span>
                <Text of={unavailable} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Row key={row.attribute} {...row} />
          ))}
        </tbody>
        {canChoose && (
          <tfoot>
            <tr>
              <td colSpan={2} />
              {candidates.map((_, index) => (
                <td key={index}>
                  <div class="row">
                    <Answers entry={entry} choice={index + 1} />
                  </div>
                </td>
              ))}
            </tr>
          </tfoot>
        )}
      </table>
    </section>
  );
}

function Row({ attribute, subject, candidates }: SideBySide["rows"][number]) {
  return (
    <tr>
      <th scope="row">{attribute}</th>
      <td>
        <Values of={{ values: subject }} />
      </td>
      {candidates.map(({ values, differs }, index) => (
        <td key={index} class={differs ? "differs" : undefined}>
          {differs && <span class="unseen">Differs: </span>}
          <Values of={{ values }} />
        </td>
      ))}
    </tr>
  );
}
