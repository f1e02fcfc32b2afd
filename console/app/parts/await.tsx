import type { ComponentChildren } from "preact";
import { type Loaded, refresh } from "../api/use-load.ts";
import { Button } from "./button.tsx";
import { Empty } from "./empty.tsx";
import { Notice } from "./notice.tsx";

interface Props<Data> {
  loaded: Loaded<Data>;
  children: (data: Data) => ComponentChildren;
}

/** Shows data once it is there, and goes on showing it if a later look fails. */
export function Await<Data>({ loaded: { data, error, isMissing }, children }: Props<Data>) {
  const retry = <Button onClick={refresh}>Try again</Button>;
  if (data !== undefined) {
    return (
      <>
        {error && (
          <Notice tone="bad" action={retry}>
            {error} This may be out of date.
          </Notice>
        )}
        {children(data)}
      </>
    );
  }
  if (!error) return <Skeleton />;
  return (
    <div class="card" role="alert">
      <Empty
        icon={isMissing ? "search" : "failure"}
        title={isMissing ? "Not found" : "This could not be loaded"}
        action={!isMissing && retry}
      >
        {error}
      </Empty>
    </div>
  );
}

function Skeleton() {
  return (
    <div class="card skeleton" role="status" aria-busy="true">
      <span class="unseen">Loading</span>
      <i />
      <i />
      <i />
    </div>
  );
}
