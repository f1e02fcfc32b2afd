/** What the connector needs to know of an attribute type (RFC 4512). */
export interface AttributeType {
  /** The first is the one that the server answers with. */
  readonly names: readonly string[];
  readonly oid: string;
  readonly syntax?: string;
  readonly equality?: string;
  /** It is the server's own, or no client may write it. */
  readonly isOperational: boolean;
  readonly isSingleValued: boolean;
}

const OPERATIONAL = / NO-USER-MODIFICATION| USAGE +(?!userApplications)\w/;

/** A server's schema. Only names are indexed; a definition is parsed when it is asked for. */
export class Schema {
  readonly #attributes: ReadonlyMap<string, string>;
  readonly #classes: ReadonlyMap<string, string>;

  constructor(attributeTypes: readonly string[], objectClasses: readonly string[]) {
    this.#attributes = byName(attributeTypes);
    this.#classes = byName(objectClasses);
  }

  attribute(name: string): AttributeType | undefined {
    const definition = this.#attributes.get(name.toLowerCase());
    if (!definition) return undefined;
    const superior = keyword(definition, "SUP");
    const inherited = superior ? this.attribute(superior) : undefined;
    return {
      names: namesOf(definition),
      oid: oidOf(definition),
      syntax: keyword(definition, "SYNTAX") ?? inherited?.syntax,
      equality: keyword(definition, "EQUALITY") ?? inherited?.equality,
      isOperational: OPERATIONAL.test(termsOf(definition)),
      isSingleValued: termsOf(definition).includes(" SINGLE-VALUE"),
    };
  }

  hasClass(name: string): boolean {
    return this.#classes.has(name.toLowerCase());
  }

  /** Whether the class itself, and not a superclass, demands the attribute. */
  demands(objectClass: string, attribute: string): boolean {
    const definition = termsOf(this.#classes.get(objectClass.toLowerCase()) ?? "");
    const demanded = / MUST +(\([^)]*\)|\S+)/.exec(definition)?.[1] ?? "";
    return demanded
      .toLowerCase()
      .split(/[ ()$]+/)
      .includes(attribute.toLowerCase());
  }

  attributeNames(): string[] {
    return [...this.#attributes.values()].flatMap(namesOf);
  }

  classNames(): string[] {
    return [...this.#classes.values()].flatMap(namesOf);
  }
}

function byName(definitions: readonly string[]): Map<string, string> {
  const index = new Map<string, string>();
  for (const definition of definitions) {
    index.set(oidOf(definition), definition);
    for (const name of namesOf(definition)) index.set(name.toLowerCase(), definition);
  }
  return index;
}

function oidOf(definition: string): string {
  return /[^( ]+/.exec(definition)?.[0] ?? "";
}

function namesOf(definition: string): string[] {
  const names = / NAME +(\([^)]*\)|'[^']*')/.exec(definition)?.[1];
  return names?.match(/[^'() ]+/g) ?? [];
}

function keyword(definition: string, word: string): string | undefined {
  // Active Directory quotes its syntaxes.
  return new RegExp(` ${word} +'?([\\w.-]+)`).exec(termsOf(definition))?.[1];
}

/** A description is free text that may hold any keyword. */
function termsOf(definition: string): string {
  return definition.replace(/ DESC +'[^']*'/, "");
}
