import type { TaskState } from "../../api/types.ts";
import { Notice } from "./notice.tsx";
import { Text } from "./text.tsx";

/** What went wrong with a preview or a verification, or was left out of it. */
export function TaskNotices({ task: { state, error, cut } }: { task: TaskState }) {
  const fault = error ?? (state === "interrupted" && "It was cut off before its end.");
  return (
    <>
      {fault && (
        <Notice tone="bad">
          <Text of={fault} />
        </Notice>
      )}
      {cut && <Notice tone="warn">{cut}</Notice>}
    </>
  );
}
