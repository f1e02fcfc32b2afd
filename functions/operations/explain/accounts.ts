import {
  type Assessment,
  assess,
  reactionFor,
  type Subject,
} from "../../engine/accounts/export-flow.ts";
import { exportsOf } from "../../engine/accounts/mirror.ts";
import { isTarget } from "../../engine/follow-up/consequences.ts";
import { isEntitled } from "../../engine/rules/scope.ts";
import { endOfGrace } from "../../engine/rules/timers.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { ObjectError } from "../../model/errors.ts";
import { isFact } from "../../model/facts.ts";
import type { Link, StagedObject } from "../../model/records.ts";
import { getConsents } from "../../store/records/consents.ts";
import { outboundViews } from "../../workflow/references/outbound.ts";
import {
  fromBrake,
  fromInbox,
  fromLastRun,
  fromPeriod,
  fromRules,
  fromUndo,
  type Inquiry,
  type Reason,
} from "./reasons.ts";
import type { Linked } from "./values.ts";

export interface ExplainedAccount {
  /** A slot. */
  readonly target: string;
  readonly name?: string;
  readonly state: "none" | "in line" | "differs" | "disabled" | "left alone";
  /** What a run would do to it. */
  readonly wanted?: string;
  readonly reasons: readonly Reason[];
}

type Finding = Pick<ExplainedAccount, "state" | "wanted" | "reasons">;

/** For each target, why there is no account, or why it is not as the rules would have it. */
export async function explainAccounts(
  inquiry: Inquiry,
  person: Omit<Subject, "space">,
  links: readonly Linked[],
): Promise<ExplainedAccount[]> {
  const { id } = person.identity;
  const targets = person.type.spaces.filter((space) => isTarget(space) || space.provision);
  const accounts = targets.map(async (space) => {
    const consents = (await getConsents(inquiry.table, space.id, "outbound", [id])).get(id);
    const subject = { ...person, space, consents };
    const { link, object } = links.find((linked) => linked.space === space) ?? {};
    const standing = [
      ...fromInbox(inquiry, space, "identity", id),
      ...(await fromBrake(inquiry, space, link ? "exports" : "creations", id)),
      ...(await fromUndo(inquiry, space, id)),
    ];
    const finding = await (link
      ? ofAccount(inquiry, subject, link, object)
      : ofLack(subject, inquiry.asOf)
    ).catch((error: unknown) => ofFault(error, link, standing));
    const reasons = [...finding.reasons, ...standing];
    if (finding.wanted && standing.length === 0) reasons.push(await fromLastRun(inquiry, space));
    return { target: space.slot, name: link && nameOf(link), ...finding, reasons };
  });
  return Promise.all(accounts);
}

async function ofLack(subject: Subject, now: number): Promise<Finding> {
  const { type, space, values } = subject;
  const none = (...reasons: Reason[]) => ({ state: "none", reasons }) as const;
  const unentitled = whyUnentitled(subject, now);
  if (unentitled.length > 0) return none(...unentitled);
  if (!space.provision) {
    return none({
      cause: "no match",
      detail: `no account has joined, and ${space.slot} has no provision`,
    });
  }
  const { aborted, asks } = reactionFor(subject, exportsOf(type, space, values));
  return aborted ? none(...fromRules("the add", aborted, asks)) : { ...none(), wanted: "create" };
}

async function ofAccount(
  inquiry: Inquiry,
  subject: Subject,
  link: Link,
  object: StagedObject | undefined,
): Promise<Finding> {
  const { space, type, identity, values } = subject;
  const leftAlone = (reason: Reason) => ({ state: "left alone", reasons: [reason] }) as const;
  if (!object || object.missing) {
    const gone = { cause: "gone", detail: "the last read did not show it" } as const;
    return {
      state: "none",
      reasons: [gone, ...(await fromBrake(inquiry, space, "imports", link.anchor))],
    };
  }
  if (object.excluded && !object.putOutside) {
    return leftAlone({
      cause: "out of scope",
      detail: "the account is outside the scope of imports",
    });
  }
  const viewOf = await outboundViews({ ...inquiry, space, type }, [{ identity, values, object }]);
  const assessment = assess(subject, link, object, viewOf(identity));
  const unentitled = whyUnentitled(subject, inquiry.asOf);
  const ruled =
    unentitled.length > 0 ? whyKept(subject, assessment) : heldBack(subject, assessment);
  const reasons = [...unentitled, ...ruled];
  const wanted = wantedOf(subject, assessment);
  if (wanted || assessment.approval?.asks.some(({ answer }) => answer !== "granted")) {
    return { state: "differs", wanted, reasons };
  }
  if (assessment.disabled) return { state: "disabled", reasons };
  if (unentitled.length > 0) return { state: "left alone", reasons };
  return { state: ruled.length > 0 ? "differs" : "in line", reasons };
}

function whyUnentitled({ type, space, identity, values }: Subject, now: number): Reason[] {
  if (isEntitled(space, identity, values, now)) return [];
  if (identity.departed) return whyAway(Object.values(identity.links), now);
  const period = space.outbound.period?.of(values);
  const untimely = period ? fromPeriod(period, now) : [];
  if (untimely.length > 0) return untimely;
  const inputs = (space.outbound.scope?.inputs ?? []).filter((name) => !isFact(name));
  const spelled = inputs.map((name) => type.attributes.get(name)?.spelling ?? name);
  return [
    {
      cause: "out of scope",
      detail: `the scope of exports leaves them out, by ${spelled.join(", ") || "its condition"}`,
    },
  ];
}

function whyAway(links: readonly Link[], now: number): Reason[] {
  const untimely = links.flatMap(({ idle, period }) =>
    idle && period ? fromPeriod(period, now) : [],
  );
  return untimely.length > 0
    ? untimely
    : [{ cause: "departed", detail: "no source has them any more" }];
}

/** Why someone who has no right to an account still has it. */
function whyKept(
  { space }: Subject,
  { link, difference, disabled, approval }: Assessment,
): Reason[] {
  if (difference) return [];
  const end = endOfGrace(space, link);
  if (end !== undefined) {
    return [{ cause: "waiting", detail: `its grace ends at ${new Date(end).toISOString()}` }];
  }
  const isAborted = !link.unclaimed && !disabled && space.deprovision !== "keep";
  return fromRules("the delete", isAborted, approval?.asks ?? []);
}

function heldBack({ space }: Subject, { link, approval }: Assessment): Reason[] {
  const spelled = (name: string) =>
    space.attributes.get(name) ?? (isFact(name) ? "its place" : name);
  const aborted = Object.entries(link.outbound?.overrides ?? {}).filter(([, values]) => !values);
  return [
    ...aborted.flatMap(([name]) => fromRules(`the change to ${spelled(name)}`, true, [])),
    ...(approval?.asks ?? []).flatMap((ask) =>
      fromRules(`the change to ${spelled(ask.name)}`, false, [ask]),
    ),
  ];
}

function wantedOf({ space }: Subject, { difference }: Assessment): string | undefined {
  if (difference?.kind !== "update") return difference?.kind;
  const names = Object.keys(difference.set).map((name) => space.attributes.get(name) ?? name);
  const parts = [
    difference.enables && "enable",
    names.length > 0 && `change ${names.join(", ")}`,
    difference.newDn && `rename to ${difference.newDn}`,
  ];
  return parts.filter(Boolean).join("; ");
}

/** A run that has met the same fault has put it in the inbox. */
function ofFault(error: unknown, link: Link | undefined, standing: readonly Reason[]): Finding {
  if (!(error instanceof ObjectError)) throw error;
  const isKnown = standing.some(({ cause }) => cause === "failed");
  return {
    state: link ? "differs" : "none",
    reasons: isKnown ? [] : [{ cause: "failed", detail: error.message }],
  };
}
