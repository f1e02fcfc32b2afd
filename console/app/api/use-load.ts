import { useEffect, useState } from "preact/hooks";
import { createStore, useStore } from "../state/store.ts";
import { messageOf, Refusal } from "./client.ts";
import { afterRest } from "./rest.ts";

const RETRY_SECONDS = 5;

export interface Loaded<Data> {
  /** While `isBusy` it may be a first part, or what was loaded under the key before. */
  readonly data?: Data;
  readonly error?: string;
  /** The server says that there is no such thing. */
  readonly isMissing?: boolean;
  readonly isBusy: boolean;
}

/** The seconds until the next look, if there is to be one. */
export type Pace<Data> = (data: Data) => number | undefined;

type Load<Data> = (signal: AbortSignal, showPart: (part: Data) => void) => Promise<Data>;
type Kept<Data> = Loaded<Data> & { readonly key?: string };

const revision = createStore(0);

/** Has everything that is shown loaded again. */
export function refresh(): void {
  revision.set(revision.get() + 1);
}

/** `key` stands for all that `load` and `pace` depend on. */
export function useLoad<Data>(key: string, load: Load<Data>, pace?: Pace<Data>): Loaded<Data> {
  const [kept, keep] = useState<Kept<Data>>({ isBusy: true });
  const asked = useStore(revision);

  function showPart(data: Data): void {
    keep((old) => (old.key === key && old.data && !old.isBusy ? old : { key, data, isBusy: true }));
  }

  function showFailure(cause: unknown, isMissing: boolean): void {
    keep((old) => {
      const data = old.key === key && !isMissing ? old.data : undefined;
      return { key, data, error: messageOf(cause), isMissing, isBusy: false };
    });
  }

  async function look(signal: AbortSignal): Promise<void> {
    let seconds: number | undefined;
    try {
      const data = await load(signal, showPart);
      if (signal.aborted) return;
      keep({ key, data, isBusy: false });
      seconds = pace?.(data);
    } catch (cause) {
      if (signal.aborted) return;
      const status = cause instanceof Refusal ? cause.status : undefined;
      showFailure(cause, status === 404);
      seconds = status && status < 500 ? undefined : RETRY_SECONDS;
    }
    if (seconds !== undefined) afterRest(seconds, signal, () => look(signal));
  }

  useEffect(() => {
    const stop = new AbortController();
    look(stop.signal);
    return () => stop.abort();
  }, [key, asked]);

  return kept.key === key ? kept : { data: kept.data, isBusy: true };
}
