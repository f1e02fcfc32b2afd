import { capitalized } from "../text/words.ts";
import { Icon, type IconName } from "./icon.tsx";

export type Tone = "good" | "warn" | "bad" | "info" | "plain";

type Look = readonly [tone: Tone, icon: IconName, label?: string];

/** Each state has a shape and a word as well as a colour. */
const LOOKS = {
  ok: ["good", "ok", "OK"],
  done: ["good", "ok"],
  "in sync": ["good", "ok"],
  "in line": ["good", "ok"],
  linked: ["good", "ok"],
  approved: ["good", "ok"],
  attention: ["warn", "warning"],
  incomplete: ["warn", "warning"],
  drift: ["warn", "warning"],
  differs: ["warn", "warning"],
  unlinked: ["warn", "warning"],
  gone: ["warn", "warning"],
  none: ["warn", "nothing", "No account"],
  failed: ["bad", "failure"],
  interrupted: ["bad", "failure"],
  running: ["info", "spinner"],
  waiting: ["plain", "pending"],
  unknown: ["plain", "pending", "Not read yet"],
  expired: ["plain", "pending"],
  paused: ["plain", "pause"],
  source: ["info", "space"],
  rejected: ["plain", "failure"],
  skipped: ["plain", "nothing"],
  departed: ["plain", "leave"],
  disabled: ["plain", "nothing"],
  excluded: ["plain", "nothing"],
  "left alone": ["plain", "nothing"],
  "out of scope": ["plain", "nothing"],
} satisfies Record<string, Look>;

export type State = keyof typeof LOOKS;

export function lookOf(state: State) {
  const [tone, icon, label = capitalized(state)]: Look = LOOKS[state];
  return { tone, icon, label };
}

export function StateBadge({ state }: { state: State }) {
  return <Badge {...lookOf(state)} />;
}

export function Badge({
  tone = "plain",
  icon,
  label,
}: {
  tone?: Tone;
  icon?: IconName;
  label: string;
}) {
  return (
    <span class={`badge ${tone}`}>
      {icon && <Icon name={icon} />}
      {label}
    </span>
  );
}
