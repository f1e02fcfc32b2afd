import { useEffect, useState } from "preact/hooks";

const PAUSE_MS = 200;

/** The text of a field, and what to tell of each keystroke. `onPause` hears when the typing pauses. */
export function useDraft(value: string, onPause: (text: string) => void) {
  const [draft, type] = useState<string>();
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => {
      onPause(draft);
      type((latest) => (latest === draft ? undefined : latest));
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  return [draft ?? value, type] as const;
}
