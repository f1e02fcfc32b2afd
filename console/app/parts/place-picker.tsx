import { useState } from "preact/hooks";
import type { Place } from "../../api/types.ts";
import { type List, useList } from "../api/use-list.ts";
import { hrefOfPlace } from "../state/route.ts";
import { Radios } from "./fields.tsx";
import { Listing } from "./listing.tsx";
import { SearchBox } from "./search-box.tsx";

const FEW = { step: 5 };

interface Props<Chosen> {
  chosen: Place | undefined;
  onChoose(place: Chosen): void;
}

export function IdentityPicker(props: Props<{ identity: string }>) {
  const [text, setText] = useState("");
  const list = useList("/identities", { text }, FEW);
  return (
    <div class="picker">
      <SearchBox label="Find an identity" value={text} onSearch={setText} />
      <Matches {...props} list={list} optionOf={({ id, label }) => [{ identity: id }, label]} />
    </div>
  );
}

export function ObjectPicker({ space, ...props }: Props<Place> & { space: string }) {
  const [text, setText] = useState("");
  const list = useList("/objects", { space, text }, FEW);
  return (
    <div class="picker">
      <SearchBox label="Find an object" value={text} onSearch={setText} />
      <Matches {...props} list={list} optionOf={({ anchor, name }) => [{ space, anchor }, name]} />
    </div>
  );
}

function Matches<Item, Chosen extends Place>({
  list,
  optionOf,
  chosen,
  onChoose,
}: Props<Chosen> & { list: List<Item>; optionOf(item: Item): [place: Chosen, label: string] }) {
  return (
    <Listing list={list} empty={<p class="muted">Nothing matches.</p>}>
      {(items) => {
        const options = items.map(optionOf).map(([value, label]) => ({ value, label }));
        const same = options.find(
          ({ value }) => chosen && hrefOfPlace(value) === hrefOfPlace(chosen),
        );
        return <Radios label="Matches" value={same?.value} options={options} onChange={onChoose} />;
      }}
    </Listing>
  );
}
