import { useEffect } from "preact/hooks";
import { Text } from "../parts/text.tsx";
import { toast } from "../state/overlays.ts";
import { useStore } from "../state/store.ts";

const SHOWN_MS = 6000;

export function Toast() {
  const message = useStore(toast);
  useEffect(() => {
    const timer = setTimeout(() => toast.set(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);
  return (
    <div class="toast" role="status">
      {message && (
        <p>
          <Text of={message.text} />
        </p>
      )}
    </div>
  );
}
