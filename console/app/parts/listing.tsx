import type { ComponentChildren } from "preact";
import type { List } from "../api/use-list.ts";
import { Await } from "./await.tsx";
import { Button } from "./button.tsx";
import { Icon } from "./icon.tsx";

interface Props<Item> {
  list: List<Item>;
  empty: ComponentChildren;
  children: (items: readonly Item[]) => ComponentChildren;
}

/** A list that comes in pages. */
export function Listing<Item>({ list, empty, children }: Props<Item>) {
  return (
    <Await loaded={list}>
      {({ items, next, searched }) => (
        <>
          {items.length > 0 && children(items)}
          {items.length === 0 && next === undefined && empty}
          {next !== undefined && (
            <div class="list-end" aria-busy={list.isBusy}>
              <Button kind="quiet" onClick={() => list.isBusy || list.showMore()}>
                {list.isBusy ? <Looking searched={searched} /> : "Show more"}
              </Button>
            </div>
          )}
        </>
      )}
    </Await>
  );
}

function Looking({ searched }: { searched?: number }) {
  return (
    <>
      <Icon name="spinner" />
      Looking… {searched ? `${Math.round(searched * 100)}%` : ""}
    </>
  );
}
