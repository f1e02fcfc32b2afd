import { type Holders, type LookUp, opposite, type Party } from "../../engine/joining/join.ts";
import { joinTerms } from "../../engine/joining/terms.ts";
import { hasVanished, standingOf } from "../../engine/rules/scope.ts";
import { readable } from "../../engine/values/facts.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import type { Ruling } from "../../model/manual-join.ts";
import type { Identity, Side, StagedObject } from "../../model/records.ts";
import type { Attributes } from "../../model/values.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { getDisowned } from "../../store/records/inbox.ts";
import { getRulings } from "../../store/records/manual-joins.ts";
import { getObjects } from "../../store/records/objects.ts";
import { idsByTerm } from "../../store/records/term-index.ts";
import { accountsOf, linkedIdentities } from "../batch/links.ts";
import type { Place } from "../references/referents.ts";

/** A term with this many holders is ambiguous whoever they are. */
const CROWD = 50;
const NOBODY: Holders = { parties: [], crowded: false };

/** The part of one space and its identities that a batch of joins has to see. */
export class Neighbourhood {
  readonly objects = new Map<string, StagedObject>();
  readonly identities = new Map<string, Identity>();
  /** The identity that each loaded object is linked to, by anchor. */
  readonly owners = new Map<string, Identity>();
  /** What people have ruled on the loaded objects that are linked to nobody, by anchor. */
  readonly rulings = new Map<string, Ruling>();
  readonly #context: Place;
  readonly #parties = { object: new Map<string, Party>(), identity: new Map<string, Party>() };
  readonly #hints = { object: new Map<string, string[]>(), identity: new Map<string, string[]>() };

  constructor(context: Place) {
    this.#context = context;
  }

  /** Loads records, and gives those of them that can take part in a join. */
  async load(side: Side, ids: readonly string[]): Promise<Party[]> {
    const loaded = side === "object" ? this.objects : this.identities;
    const unseen = ids.filter((id) => !loaded.has(id));
    if (unseen.length > 0) {
      await (side === "object" ? this.#loadObjects(unseen) : this.#loadIdentities(unseen));
    }
    return ids.flatMap((id) => this.#parties[side].get(id) ?? []);
  }

  /** Loads the candidates of these subjects, and the candidates' own candidates. */
  async surround(side: Side, subjects: readonly Party[]): Promise<void> {
    const candidates = await this.loadHolders(opposite(side), subjects);
    const available = candidates.filter((party) => !party.linked);
    await this.loadHolders(side, available);
  }

  /** Loads everyone on one side who shares a term with these parties. */
  async loadHolders(side: Side, parties: readonly Party[]): Promise<Party[]> {
    const { table, space } = this.#context;
    const hints = this.#hints[side];
    const terms = new Set<string>();
    for (const party of parties) {
      for (const ofRule of party.terms) for (const term of ofRule) terms.add(term);
    }
    const unseen = [...terms].filter((term) => !hints.has(term));
    const found = await idsByTerm(table, unseen, side === "object" ? space.id : space.type, CROWD);
    for (const [index, term] of unseen.entries()) hints.set(term, found[index] ?? []);
    return this.load(side, [...new Set(found.flat())]);
  }

  /** Finds those who are in scope. Of a person's several rows, the one that is in force comes first. */
  readonly lookUp: LookUp = (side, rule, term) => {
    const found = this.lookUpAll(side, rule, term);
    const { scope, period } = this.#context.space.inbound;
    if (side === "identity" || !(scope || period)) return found;
    const those = (wanted: string) =>
      found.parties.filter((party) => this.standingOf(party) === wanted);
    const current = those("in");
    return { ...found, parties: current.length > 0 ? current : those("early") };
  };

  /** Whether a person has ruled that this object is an identity of its own. */
  standsAlone(anchor: string): boolean {
    return this.rulings.get(anchor)?.verdict === "project";
  }

  standingOf({ id }: Party) {
    const object = this.objects.get(id);
    return object && standingOf(this.#context.space, object, this.#context.asOf);
  }

  readonly lookUpAll: LookUp = (side, rule, term) => {
    const ids = this.#hints[side].get(term);
    if (!ids?.length) return NOBODY;
    const parties = ids
      .flatMap((id) => this.#parties[side].get(id) ?? [])
      .filter((party) => party.terms[rule]?.includes(term));
    return { parties, crowded: ids.length === CROWD };
  };

  async #loadObjects(anchors: readonly string[]): Promise<void> {
    const { table, space } = this.#context;
    const objects = await getObjects(table, space.id, anchors);
    const owners = await linkedIdentities(table, space, objects.values());
    const partners = new Map([...owners].map(([anchor, owner]) => [anchor, owner.id]));
    const termsOf = await this.#termReader("object", anchors, partners);
    const rulings = await getRulings(table, space.id, anchors);
    for (const [id, object] of objects) {
      this.objects.set(id, object);
      const owner = owners.get(id);
      if (owner) this.owners.set(id, owner);
      const ruling = rulings.get(id);
      if (ruling && !owner) this.rulings.set(id, ruling);
      const { verdict } = this.rulings.get(id) ?? {};
      if (object.missing || verdict === "excluded") continue;
      const terms = termsOf(id, readable(space, object));
      const apart = verdict === "project" ? "all" : ruling?.apart;
      const linked = owner !== undefined;
      this.#parties.object.set(id, { side: "object", id, terms, linked, apart });
    }
  }

  async #loadIdentities(ids: readonly string[]): Promise<void> {
    const { table, space, type, asOf } = this.#context;
    const identities = await getIdentities(table, ids);
    // A link whose object has vanished is there to be taken over.
    const partners = new Map<string, string>();
    for (const [id, account] of await accountsOf(table, space, identities.values())) {
      if (!hasVanished(space, account, asOf)) partners.set(id, account.anchor);
    }
    const termsOf = await this.#termReader("identity", ids, partners);
    for (const [id, identity] of identities) {
      this.identities.set(id, identity);
      // Only a rehire may find a leaver. Any other object would be linked just to be deprovisioned.
      if (identity.departed && !space.project) continue;
      const terms = termsOf(id, identity.departed?.keys ?? valuesOf(type, identity));
      this.#parties.identity.set(id, { side: "identity", id, terms, linked: partners.has(id) });
    }
  }

  /** Reads a record's terms, less those that a person has ruled out for it or for its partner. */
  async #termReader(side: Side, ids: readonly string[], partners: ReadonlyMap<string, string>) {
    const { table, space } = this.#context;
    const own = await getDisowned(table, space.id, side, ids);
    const theirs = await getDisowned(table, space.id, opposite(side), partners.values());
    return (id: string, attributes: Attributes) => {
      const terms = space.join.map((rule) => joinTerms(rule, side, attributes));
      if (own.size + theirs.size === 0) return terms;
      const disowned = [...(own.get(id) ?? []), ...(theirs.get(partners.get(id) ?? "") ?? [])];
      return terms.map((ofRule) => ofRule.filter((term) => !disowned.includes(term)));
    };
  }
}
