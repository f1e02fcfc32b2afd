// The package publishes this file, so it imports nothing.

/** A value under `settings`. Numbers and booleans arrive as the text that was typed. */
export type Setting = string | readonly Setting[] | { readonly [key: string]: Setting };

/** What the topology file says. `Settings` and `Secrets` are the names that it must give. */
export interface Opening<Settings extends string = never, Secrets extends string = never> {
  readonly settings: Readonly<Record<Settings, string> & Record<string, Setting | undefined>>;
  readonly secrets: Readonly<Record<Secrets, string> & Record<string, string | undefined>>;
  /** Fires when the call has timed out. */
  readonly signal: AbortSignal;
}

export interface Call<Client> {
  /** What `connect` gave. */
  readonly client: Client;
  /** The attributes of this type that Rejoin uses. Any other that you give is dropped. */
  readonly attributes: readonly string[];
  /** Fires when the call has timed out, or a listing is no longer wanted. */
  readonly signal: AbortSignal;
}

/**
 * One object of your system, with attributes as its keys, in any letter case. A value is text, a
 * number, a boolean, a `Date`, bytes or a list of those. `null`, `""` and `[]` are no value.
 */
export type Item = object;

export type Items = Iterable<Item> | AsyncIterable<Item>;

/** A list for each attribute that is `multiValued`. For any other, text, or `null` to clear it. */
export type Values = Readonly<Record<string, string | readonly string[] | null>>;

export interface Changed {
  /** Those added or changed, each whole. */
  readonly changed: Iterable<Item>;
  /** The anchors of those deleted. If your system cannot tell, leave it out, and `list` will. */
  readonly deleted?: Iterable<string | number>;
  /** Where the next search starts. */
  readonly checkpoint: string;
}

type Awaitable<Result> = Result | PromiseLike<Result>;

/** One type of object. With `list` alone it is a source. */
export interface ObjectDefinition<Client> {
  /** The attribute that identifies an object and never changes. */
  readonly anchor: string;
  /** All that there are. With this, a misspelling in the topology file is an error. */
  readonly attributes?: readonly string[];
  readonly multiValued?: readonly string[];
  /** Every object. One that is left out counts as deleted, so throw if any may be missing. */
  list(call: Call<Client>): Awaitable<Items>;
  /** Nothing if there is no such object. Without this, single objects are found with `list`. */
  get?(call: Call<Client>, anchor: string): Awaitable<Item | null | undefined>;
  /** Gives the object as the system now has it, or at least an anchor that the system chose. */
  create?(call: Call<Client>, values: Values): Awaitable<unknown>;
  /** Replaces these attributes and no others. If the system may respell them, give the object. */
  update?(call: Call<Client>, anchor: string, values: Values): Awaitable<unknown>;
  delete?(call: Call<Client>, anchor: string): Awaitable<unknown>;
  /** The objects that have all of these values. Asked just before an object is created. */
  lookUp?(call: Call<Client>, values: Readonly<Record<string, string>>): Awaitable<Items>;
  readonly changes?: {
    /** Marks the present. */
    checkpoint(call: Call<Client>): Awaitable<string>;
    /** Nothing if the checkpoint is of no use any more. Everything is then listed. */
    since(call: Call<Client>, checkpoint: string): Awaitable<Changed | null | undefined>;
  };
}

export interface ConnectorDefinition<
  Client = unknown,
  Settings extends string = never,
  Secrets extends string = never,
> {
  /** The names that the topology file must give under `settings`, each as text. */
  readonly settings?: readonly Settings[];
  /** The names that it must give under `secrets`. */
  readonly secrets?: readonly Secrets[];
  /** How many calls of one batch may be under way at once; 1 if unset. */
  readonly concurrency?: number;
  /** Called once, before the first operation. */
  connect?(opening: Opening<NoInfer<Settings>, NoInfer<Secrets>>): Awaitable<Client>;
  close?(client: Client): Awaitable<unknown>;
  /** By their keys under `objects` in the topology file. */
  readonly objects: Readonly<Record<string, ObjectDefinition<Client>>>;
}

/** Gives a connector its types. Make the result the file's default export. */
export function defineConnector<
  Client = undefined,
  Settings extends string = never,
  Secrets extends string = never,
>(
  definition: ConnectorDefinition<Client, Settings, Secrets>,
): ConnectorDefinition<Client, Settings, Secrets> {
  return definition;
}

/**
 * Throw it from a write when the system said no and nothing changed. That object then fails alone.
 * After any other error, the write may or may not have happened.
 */
export class Refusal extends Error {
  override name = "RejoinRefusal";
}
