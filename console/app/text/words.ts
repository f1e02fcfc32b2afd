import type { InboxEntry, PhaseProgress } from "../../api/types.ts";

export const PHASE_NAMES: Record<PhaseProgress["phase"], string> = {
  Poll: "Poll",
  Stage: "Stage",
  SourceSync: "Source sync",
  ReverseJoin: "Reverse join",
  AuxiliarySync: "Auxiliary sync",
  Export: "Export",
};

/** Most urgent first. */
export const ITEM_KINDS = [
  { kind: "held", title: "Holds" },
  { kind: "approval", title: "Approvals" },
  { kind: "ambiguous", title: "Joins" },
  { kind: "error", title: "Failed" },
] as const satisfies { kind: InboxEntry["kind"]; title: string }[];

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Spells out the marks that reverse what follows them, with which a name could make 1002 read 2001. */
export function disarmed(text: string): string {
  return text.replace(
    /[\u202a-\u202e\u2066-\u2069]/g,
    (mark) => `[U+${mark.charCodeAt(0).toString(16).toUpperCase()}]`,
  );
}
