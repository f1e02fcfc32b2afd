import type { LdapSettings } from "../../config/kinds/ldap.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import { ONE_PARTITION } from "./active-directory.ts";
import type { Session } from "./changes/mechanism.ts";
import { type Choice, choose } from "./changes/registry.ts";
import type { Connection } from "./connection.ts";
import { type Scope, scopeOf } from "./scope.ts";
import { describeServer, type Server } from "./server.ts";
import { signIn } from "./sign-in.ts";

type Plan = ConnectorPlan<LdapSettings>;

/** One server, and what has been learnt of it. All that holds only while the connection does. */
export class Link implements Session {
  readonly connection: Connection;
  readonly server: Server;
  readonly scopes: readonly Scope[];
  readonly settings: LdapSettings;
  readonly pageSize: number;
  readonly #plan: Plan;
  readonly #asides = new Set<Connection>();
  #choice?: Choice;
  #scopesToRead?: readonly Scope[];

  constructor(plan: Plan, connection: Connection, server: Server) {
    this.connection = connection;
    this.server = server;
    this.#prepare(connection);
    this.settings = plan.settings;
    this.pageSize = plan.settings.pageSize;
    this.#plan = plan;
    this.scopes = this.#scopesWith([]);
  }

  async choice(): Promise<Choice> {
    this.#choice ??= await choose(this);
    return this.#choice;
  }

  /** The scopes, with the stamps that the mechanism's sweeps compare. */
  async scopesToRead(): Promise<readonly Scope[]> {
    const stamps = (await this.choice()).tracker?.stamps;
    this.#scopesToRead ??= stamps ? this.#scopesWith(stamps) : this.scopes;
    return this.#scopesToRead;
  }

  /** A server keeps one paged search for each connection, so a long one gets its own. */
  async *aside<Item>(read: (connection: Connection) => AsyncIterable<Item>): AsyncGenerator<Item> {
    const connection = await this.#openAside();
    try {
      yield* read(connection);
    } finally {
      this.#closeAside(connection);
    }
  }

  /** For work that may cost the connection that it is on. */
  async apart<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    const connection = await this.#openAside();
    return work(connection).finally(() => this.#closeAside(connection));
  }

  close(): void {
    for (const connection of [this.connection, ...this.#asides]) connection.close();
  }

  async #openAside(): Promise<Connection> {
    const connection = await signIn({ ...this.settings, url: this.connection.url });
    this.#asides.add(connection);
    this.#prepare(connection);
    return connection;
  }

  #closeAside(connection: Connection): void {
    this.#asides.delete(connection);
    connection.close();
  }

  #prepare(connection: Connection): void {
    if (this.server.isActiveDirectory) connection.addToSearches(ONE_PARTITION);
  }

  #scopesWith(stamps: readonly string[]): Scope[] {
    const settings = { ...this.settings, url: this.connection.url };
    return this.#plan.spaces.map((space) => scopeOf(space, settings, this.server, stamps));
  }
}

/** Keeps one link open, to the first server in `url` that answered. */
export class Links {
  readonly #plan: Plan;
  #link?: Link;
  #opening?: Promise<Link>;
  #marked?: Link;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #lastAlone: Promise<unknown> = Promise.resolve();
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  async current(): Promise<Link> {
    if (this.#link?.connection.isOpen) return this.#link;
    this.#opening ??= this.#open().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  /** A server keeps one paged search for each connection, so work that may make one takes turns. */
  inTurn<Result>(work: (link: Link) => Promise<Result>): Promise<Result> {
    const result = this.#lastTurn.then(async () => work(await this.current()));
    this.#lastTurn = result.catch(() => {});
    return result;
  }

  /** For work that pages nothing. The server then has the next batch before it ends the last. */
  atOnce<Result>(work: (link: Link) => Promise<Result>): Promise<Result> {
    const result = this.#lastAlone.then(async () => work(await this.current()));
    this.#underWay.add(result);
    return result.finally(() => this.#underWay.delete(result));
  }

  /** For work that may cost the connection, and must take nothing else with it. */
  alone<Result>(work: (link: Link) => Promise<Result>): Promise<Result> {
    this.#lastTurn = Promise.allSettled([this.#lastTurn, ...this.#underWay]);
    const result = this.inTurn(work);
    this.#lastAlone = this.#lastTurn;
    return result;
  }

  /** A read from a replica that is behind would lack changes that the checkpoint has passed. */
  readNextFrom(link: Link): void {
    this.#marked = link;
  }

  async forRead(): Promise<Link> {
    const marked = this.#marked;
    this.#marked = undefined;
    return marked ?? this.current();
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#lastTurn, this.#opening, ...this.#underWay]);
    this.#link?.close();
  }

  async #open(): Promise<Link> {
    const connection = await firstToAnswer(this.#plan.settings);
    try {
      this.#link = new Link(this.#plan, connection, await describeServer(connection));
      return this.#link;
    } catch (error) {
      connection.close();
      throw error;
    }
  }
}

async function firstToAnswer(settings: LdapSettings): Promise<Connection> {
  const failures: RejoinError[] = [];
  for (const url of [settings.url].flat()) {
    try {
      return await signIn({ ...settings, url });
    } catch (error) {
      if (!(error instanceof RejoinError)) throw error;
      failures.push(error);
    }
  }
  throw new RejoinError(failures.map(({ message }) => message).join(" "));
}
