import { type Metaverse, referredTypes } from "../compile/metaverse.ts";
import type { Faults } from "../faults.ts";
import { assignmentsOf } from "../stated/direction.ts";
import type { StatedFlow } from "../stated/flows.ts";
import { identitySide } from "../stated/mentions.ts";
import { attributesUsed, type Mention, nameOf } from "../stated/part.ts";
import type { Source } from "../stated/source.ts";
import { anchorsOf, type StatedSpace } from "../stated/space.ts";
import type { StatedType } from "../stated/type.ts";
import { copiedBy, drawsOn, type StatedValue } from "../stated/value.ts";
import { checkLookup } from "./lookups.ts";

interface Checking {
  /** Empty unless the attribute is a reference. */
  typesOf(attribute: Mention): readonly string[];
  readonly metaverse: Metaverse;
  readonly faults: Faults;
}

/** A reference holds the ids of identities, which mean nothing as text. */
export function checkReferences(type: StatedType, metaverse: Metaverse, faults: Faults): void {
  const typesOf = (attribute: Mention) => referredTypes(metaverse, type.name, nameOf(attribute));
  const checking = { typesOf, metaverse, faults };
  for (const space of type.spaces) {
    checkImports(space, checking);
    checkExports(space, checking);
    checkSettings(space, checking);
    checkRoundTrips(space, checking);
  }
  for (const { grouping } of type.groupedBy) checkPlain(grouping?.by, checking);
  for (const use of identitySide(type).uses) {
    if (use.kind !== "borrowed" || !metaverse.get(type.name)?.attributes.has(use.reference))
      continue;
    const types = referredTypes(metaverse, type.name, use.reference);
    if (types.length > 0) checkLookup(use, types, metaverse, faults);
    else faults.ofValue(use.path, `"${use.reference}" is no reference; declare it with "ref"`);
  }
}

function checkImports({ inbound }: StatedSpace, checking: Checking): void {
  for (const { target, sources } of assignmentsOf(inbound)) {
    if (checking.typesOf(target).length === 0) continue;
    for (const { copies, clears, path } of sources) {
      if (!copies && !clears) checking.faults.at(path, onlyCopied(target));
    }
  }
  for (const flow of inbound.flows) checkOptions(flow, checking.typesOf(flow.target), checking);
}

function checkExports(space: StatedSpace, checking: Checking): void {
  const assignments = assignmentsOf(space.outbound);
  for (const { target, sources } of assignments) {
    const rivals = assignments.filter((value) => nameOf(value.target) === nameOf(target));
    const copied = rivals.flatMap(copiedBy).find((name) => checking.typesOf(name).length > 0);
    for (const source of sources) checkExported(source, copied, checking);
    const identifying = [...space.naming.map(({ rdn }) => nameOf(rdn)), ...anchorsOf(space.object)];
    if (copied && identifying.includes(nameOf(target))) {
      const role = `"${target.spelling}" identifies the object, so it cannot be a reference`;
      checking.faults.at(target.path, `${role}; export a plain attribute to it`);
    }
  }
  for (const flow of space.outbound.flows) {
    checkOptions(flow, copiedBy(flow).flatMap(checking.typesOf), checking);
  }
}

/** `copied` is a reference that goes to the same attribute, if any does. */
function checkExported(source: Source, copied: Mention | undefined, checking: Checking): void {
  const [read] = referencesIn(source, checking);
  if (read && !source.copies) {
    checking.faults.at(read.path, onlyCopied(read));
  } else if (copied && !read && !source.clears) {
    const fault = `this attribute is also given the reference "${copied.spelling}"`;
    checking.faults.at(source.path, `${fault}; copy a reference here too, or write "value: []"`);
  }
}

function checkOptions(
  { options, pathOf, target }: StatedFlow,
  types: readonly string[],
  { metaverse, faults }: Checking,
): void {
  const isReference = types.length > 0;
  for (const option of isReference ? (["unique", "secret"] as const) : []) {
    if (options[option])
      faults.ofValue(pathOf(option), `a reference cannot be ${option}; remove "${option}"`);
  }
  for (const option of isReference ? [] : (["by", "flatten", "keepUnmanaged"] as const)) {
    const fault = `"${option}" is only for references, and "${target.spelling}" is none`;
    if (options[option]) faults.ofValue(pathOf(option), `${fault}; remove it, or declare a "ref"`);
  }
  if (isReference && options.by) {
    checkLookup({ spelling: options.by, path: pathOf("by") }, types, metaverse, faults);
  }
}

function checkSettings(
  { join, naming, outbound: { period } }: StatedSpace,
  checking: Checking,
): void {
  for (const { target } of join.flatMap(({ keys }) => keys)) {
    if (checking.typesOf(target).length === 0) continue;
    checking.faults.at(
      target.path,
      `"${target.spelling}" is a reference; join on a plain attribute`,
    );
  }
  const parents = naming.map(({ parent }) => parent);
  for (const value of [...parents, period?.from, period?.until, period?.zone])
    checkPlain(value, checking);
}

/** What is written to an attribute must be read back from it in the same form. */
function checkRoundTrips({ inbound, outbound }: StatedSpace, { typesOf, faults }: Checking): void {
  for (const exported of outbound.flows) {
    const { target, options, pathOf } = exported;
    const copied = copiedBy(exported)
      .filter((name) => typesOf(name).length > 0)
      .map(nameOf);
    const imported = inbound.flows.find(
      (flow) => copied.includes(nameOf(flow.target)) && drawsOn(flow, nameOf(target)),
    );
    if (!imported) continue;
    if (options.flatten) {
      const fault = `"${target.spelling}" is imported too, so flattening would undo the nesting`;
      faults.ofValue(pathOf("flatten"), `${fault}; remove "flatten" or the import`);
    }
    if (options.by?.toLowerCase() !== imported.options.by?.toLowerCase()) {
      faults.ofValue(
        pathOf("by"),
        `"${target.spelling}" is imported with another "by"; state the same in both`,
      );
    }
  }
}

function checkPlain(value: StatedValue | undefined, checking: Checking): void {
  for (const { spelling, path } of value?.sources.flatMap((source) =>
    referencesIn(source, checking),
  ) ?? []) {
    const advice = `build "${value?.target.spelling}" from plain attributes`;
    checking.faults.at(path, `"${spelling}" is a reference; ${advice}`);
  }
}

/** The references whose own values it takes, which leaves out those that it only follows. */
function referencesIn(source: Source, { typesOf }: Checking): Mention[] {
  const followed = source.uses.flatMap((use) => (use.kind === "borrowed" ? use.reference : []));
  const named = attributesUsed(source).filter((name) => typesOf(name).length > 0);
  const count = (names: readonly string[], name: string) =>
    names.filter((one) => one === name).length;
  return named.filter(
    (one) => count(named.map(nameOf), nameOf(one)) > count(followed, nameOf(one)),
  );
}

function onlyCopied({ spelling }: Mention): string {
  return `"${spelling}" is a reference; copy it as it is, with no "expr", "value" or "default"`;
}
