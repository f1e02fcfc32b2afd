import { useLayoutEffect, useState } from "preact/hooks";

/** One value that several parts of the page show. */
export interface Store<Value> {
  get(): Value;
  set(value: Value): void;
  readonly listeners: Set<() => void>;
}

export function createStore<Value>(value: Value): Store<Value> {
  const listeners = new Set<() => void>();
  return {
    listeners,
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
  };
}

export function useStore<Value>(store: Store<Value>): Value {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const listener = () => redraw({});
    store.listeners.add(listener);
    return () => void store.listeners.delete(listener);
  }, [store]);
  return store.get();
}
