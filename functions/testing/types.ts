// The package publishes this file, so it imports nothing.

/** `test` of vitest or of `node:test`. */
export type Register = (
  title: string,
  run: (context: { skip(reason: string): unknown }) => Promise<void>,
) => unknown;

/** Attributes of your system for the suite to use. Tests that need one that you leave out are skipped. */
export interface AttributeRoles {
  /** Unique, such as a login. It gets values such as `ana`. */
  readonly key: string;
  /** Any text. Every object gets one. */
  readonly text: string;
  /** Any text, or no value. */
  readonly optional?: string;
  /** One that is `multiValued`. It gets values such as `a@x`. */
  readonly list?: string;
  /** One that Rejoin is not to read or touch. Only `plant` sets it, and `peek` reads it. */
  readonly unmanaged?: string;
}

/** A system that holds no objects yet. */
export interface TestSystem {
  /** As in the topology file. */
  readonly settings?: Readonly<Record<string, unknown>>;
  readonly secrets?: Readonly<Record<string, string>>;
  /** Adds an object without the connector. */
  plant(values: Readonly<Record<string, string>>): unknown;
  /** Gives the value of the `unmanaged` attribute of the object with this `key`, without the connector. */
  peek?(key: string): unknown;
  tearDown?(): unknown;
}

export interface ConnectorTest {
  /** The connector's file: a URL, or a path from the current folder. */
  readonly module: string | URL;
  /** Which of its `objects` to test; `person` if unset. */
  readonly type?: string;
  readonly attributes: AttributeRoles;
  /** What else every new object needs. */
  readonly constants?: Readonly<Record<string, string>>;
  /** More objects than your system gives in one page; 250 if unset. */
  readonly many?: number;
  /** Called for each test. */
  setUp(): TestSystem | Promise<TestSystem>;
}
