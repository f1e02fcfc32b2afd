import type { DriftRow } from "../../api/types.ts";
import { useList } from "../api/use-list.ts";
import { AttributeDiffs } from "../parts/attribute-diffs.tsx";
import { Badge } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Listing } from "../parts/listing.tsx";
import { Text } from "../parts/text.tsx";
import { hrefOf } from "../state/route.ts";
import { capitalized } from "../text/words.ts";

export function Differences({ id }: { id: string }) {
  const list = useList("/drift/:id/rows", { id });
  return (
    <Card title="Differences">
      <Listing list={list} empty={null}>
        {(rows) => (
          <ol class="entries">
            {rows.map((row, index) => (
              <Difference key={index} {...row} />
            ))}
          </ol>
        )}
      </Listing>
    </Card>
  );
}

function Difference({ connector, type, kind, name, meaning, attributes }: DriftRow) {
  const space = `${connector}/${type}`;
  const diffs = attributes.map(({ found, expected, ...rest }) => ({
    ...rest,
    before: found,
    after: expected,
  }));
  // What is missing may be named after a person, whom no search of the space would find.
  const text = kind === "missing" ? undefined : name;
  return (
    <li>
      <div class="entry-kind">
        <Badge tone="warn" label={capitalized(kind)} />
      </div>
      <div class="entry-body">
        <div class="entry-head">
          <p>
            <strong>
              <Text of={name} />
            </strong>{" "}
            {meaning}
          </p>
          <span class="entry-meta">
            <a href={hrefOf("spaces", { space, text })}>{space}</a>
          </span>
        </div>
        <AttributeDiffs of={diffs} titles={["Found", "Expected"]} />
      </div>
    </li>
  );
}
