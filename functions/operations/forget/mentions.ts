import type { Space } from "../../config/topology.ts";
import { isMembership } from "../../engine/accounts/members.ts";
import { dnKey } from "../../model/dn.ts";
import { subjectsOf } from "../../model/facts.ts";
import { connectorOf } from "../../model/ids.ts";
import { type Attributes, fold, type Value } from "../../model/values.ts";
import { sieveFor } from "../search/scan.ts";
import type { Traces } from "./traces.ts";

/** Whose values these are. */
export interface Holder {
  /** Absent for the values of an identity. */
  readonly space?: Space;
  /** They have pointed to the person, so what they borrowed may be the person's. */
  readonly isReferrer?: boolean;
}

/** A shorter key, such as the number 12, is too likely to mean something else. */
const SHORTEST_KEY = 4;
const WORD_BEFORE = /[\p{L}\p{N}._@-]/u;
const WORD_AFTER = /^([\p{L}\p{N}_@-]|\.\p{L})/u;
const NAMING = ["cn", "displayname"];

/** Recognises one person in other people's values, and in text. */
export class Mentions {
  /** False for stored text that cannot hold any mention. */
  readonly mayBeIn: (stored: string) => boolean;
  readonly #dns: Set<string>;
  readonly #references: Set<string>;
  readonly #telling: Set<string>;
  readonly #own: Set<string>;
  readonly #phrases: readonly string[];
  readonly #lent: readonly string[];

  constructor({ id, objects, dns, keys, name, values }: Traces) {
    const anchors = objects.map(({ anchor }) => anchor);
    const long = [id, ...keys, ...anchors].filter((key) => key.length >= SHORTEST_KEY);
    const places = objects.flatMap(({ space, anchor }) => [
      `${connectorOf(space)} ${anchor}`,
      `${space} ${anchor}`,
    ]);
    const names = name ? [name] : [];
    const own = [...values, ...names.flatMap((one) => NAMING.map((attribute) => [attribute, one]))];
    this.#dns = new Set(dns.map(dnKey));
    this.#references = new Set([id, ...keys, ...anchors].map(fold));
    this.#telling = new Set([...long, ...names].map(fold));
    this.#own = new Set(own.map(([attribute, value = ""]) => `${attribute}=${fold(value)}`));
    this.#phrases = folded([...long, ...places, ...dns, ...this.#dns]);
    this.#lent = folded([id, ...names, ...values.map(([, value]) => value)]);
    this.mayBeIn = sieveFor([...this.#references, ...names, ...dns.map(plainestPart)]);
  }

  inText(text: string): boolean {
    return holdsAny(fold(text), this.#phrases);
  }

  /** In any text of a record, or any of its keys. */
  inRecord(record: unknown): boolean {
    if (typeof record === "string") return this.inText(record) || this.#isDn(record);
    if (typeof record !== "object" || record === null) return false;
    return Object.entries(record).some(
      ([key, part]) => (!Array.isArray(record) && this.inText(key)) || this.inRecord(part),
    );
  }

  isName(value: Value): boolean {
    return this.#references.has(fold(value)) || this.#isDn(value);
  }

  /** The very same list, if none of its values is a mention. */
  without(
    { space, isReferrer }: Holder,
    attribute: string,
    values: readonly Value[],
  ): readonly Value[] {
    const isReference = space !== undefined && refersBy(space, attribute);
    const isBorrowed = isReferrer && borrows(space, attribute);
    const isMention = (value: Value) => {
      if (isReference ? this.isName(value) : this.#isDn(value)) return true;
      const key = fold(value);
      if (isBorrowed) return holdsAny(key, this.#lent);
      // In an attribute where the person had it too, it is a namesake's own.
      return this.#telling.has(key) && !this.#own.has(`${attribute}=${key}`);
    };
    return values.some(isMention) ? values.filter((value) => !isMention(value)) : values;
  }

  withoutAll(holder: Holder, attributes: Attributes): Attributes {
    return Object.fromEntries(
      Object.entries(attributes).map(([name, values]) => [
        name,
        this.without(holder, name, values),
      ]),
    );
  }

  #isDn(value: Value): boolean {
    return value.includes("=") && this.#dns.has(dnKey(value));
  }
}

function refersBy({ inbound, outbound }: Space, attribute: string): boolean {
  return (
    isMembership(attribute) ||
    outbound.flows.some(({ to, reference }) => reference && to === attribute) ||
    inbound.flows.some(({ sources, reference }) => reference && sources.includes(attribute))
  );
}

function borrows(space: Space | undefined, attribute: string): boolean {
  const inputs = space?.outbound.flows.find(({ to }) => to === attribute)?.inputs ?? [attribute];
  return subjectsOf("borrowed", inputs).length > 0;
}

function folded(texts: readonly string[]): string[] {
  return [...new Set(texts.map(fold))].filter((text) => text !== "");
}

/** As a whole word, so that `alee` is found in neither `alee2` nor `x.alee`. */
function holdsAny(text: string, phrases: readonly string[]): boolean {
  return phrases.some((phrase) => {
    for (let at = text.indexOf(phrase); at !== -1; at = text.indexOf(phrase, at + 1)) {
      const end = at + phrase.length;
      if (!WORD_BEFORE.test(text.charAt(at - 1)) && !WORD_AFTER.test(text.slice(end, end + 2)))
        return true;
    }
    return false;
  });
}

/** The longest part of a DN's own name that every spelling of it has. */
function plainestPart(dn: string): string {
  const parts =
    dnKey(dn)
      .replace(/^[^=]*=|,.*$/gs, "")
      .replace(/\\../g, " ")
      .match(/[a-z0-9]+/g) ?? [];
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest), "");
}
