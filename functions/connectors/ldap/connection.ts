import type { Socket } from "node:net";
import { messageOf, RejoinError } from "../../model/errors.ts";
import { decodeResponses, encodeRequest, type Inbox } from "./ldapts-adapter.ts";
import type { Answer, Controls, Operation, RawControl } from "./protocol.ts";

/** Enough to keep a server busy. OpenLDAP drops a connection that has 1,000 waiting. */
export const MOST_IN_FLIGHT = 512;
/** Requests are sent once they make up a quarter of all that is unanswered. */
const BURSTS_IN_FLIGHT = 4;

/** Room for an object of 50 MB, with attributes that we drop. */
const MESSAGE_MB = 128;
const ANSWER_MB = 500;
/** What a message takes in memory beside its bytes. */
const BYTES_BESIDE_MESSAGE = 200;

interface Pending {
  readonly answer: Answer;
  bytes: number;
  resolve(answer: Answer): void;
  reject(error: RejoinError): void;
}

/**
 * Operations pipelined over one socket. Once that fails the connection stays failed, so nothing
 * can go on unnoticed over another that is not signed in.
 */
export class Connection {
  readonly url: string;
  readonly #socket: Socket;
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #failure?: RejoinError;
  readonly #unsent: Buffer[] = [];
  #unread: Buffer[] = [];
  #missingBytes = 0;
  readonly #searchControls: RawControl[] = [];

  constructor(socket: Socket, url: string, timeoutSeconds: number) {
    this.url = url;
    this.#socket = socket;
    socket.on("data", (chunk) => this.#receive(chunk));
    socket.on("error", (error) => this.#fail(`Lost the connection to ${url}: ${error.message}.`));
    socket.on("close", () => this.#fail(`Lost the connection to ${url}: the server closed it.`));
    socket.setTimeout(timeoutSeconds * 1000).on("timeout", () => {
      if (this.#pending.size === 0) return;
      this.#fail(
        `${url} did not answer for ${timeoutSeconds} s. If it is slow, raise \`timeout\`.`,
      );
    });
  }

  get isOpen(): boolean {
    return !this.#failure;
  }

  /** From now on every search carries this control. */
  addToSearches(control: RawControl): void {
    this.#searchControls.push(control);
  }

  /** Gives the answer whatever its result code. Rejects with a `RejoinError` when none comes. */
  send(operation: Operation, controls: Controls = {}): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const id = ++this.#lastId;
      const sent = operation.type === "search" ? this.#forSearch(controls) : controls;
      this.#unsent.push(encodeRequest(id, operation, sent));
      const answer = { code: -1, message: "", entries: [], referrals: [] };
      this.#pending.set(id, { answer, bytes: 0, resolve, reject });
      this.#flush();
    });
  }

  /** Gives up the socket for StartTLS. Clear text that is still unread stays behind. */
  release(): Socket {
    return this.#socket.setTimeout(0).removeAllListeners("data");
  }

  close(): void {
    if (this.isOpen) this.#socket.write(encodeRequest(++this.#lastId, { type: "unbind" }, {}));
    this.#fail(`The connection to ${this.url} was closed.`);
  }

  #forSearch(controls: Controls): Controls {
    return { ...controls, raw: this.#searchControls.concat(controls.raw ?? []) };
  }

  /** A system call costs more than a request, so requests gather while the server has plenty. */
  #flush(): void {
    const inFlight = this.#pending.size - this.#unsent.length;
    const ready = Math.min(this.#unsent.length, MOST_IN_FLIGHT - inFlight);
    if (ready === 0 || ready * BURSTS_IN_FLIGHT < inFlight + ready) return;
    this.#socket.write(Buffer.concat(this.#unsent.splice(0, ready)));
  }

  #receive(chunk: Buffer): void {
    this.#unread.push(chunk);
    this.#missingBytes -= chunk.length;
    if (this.#missingBytes > 0) return;
    try {
      const { rest, needed } = decodeResponses(Buffer.concat(this.#unread), this.#inbox);
      if (needed > MESSAGE_MB * 1e6) {
        throw new Error(`one entry takes more than ${MESSAGE_MB} MB. Leave it out with \`filter\``);
      }
      this.#unread = [rest];
      this.#missingBytes = needed - rest.length;
      this.#flush();
    } catch (error) {
      this.#fail(`Cannot follow what ${this.url} sent: ${messageOf(error)}.`);
    }
  }

  readonly #inbox: Inbox = {
    answerTo: (id, bytes) => {
      const pending = this.#pendingFor(id);
      pending.bytes += bytes + BYTES_BESIDE_MESSAGE;
      if (pending.bytes <= ANSWER_MB * 1e6) return pending.answer;
      throw new Error(
        `one answer takes more than ${ANSWER_MB} MB. Lower \`pageSize\`, or run with --full if it was to a change search`,
      );
    },
    finish: (id) => {
      const { answer, resolve } = this.#pendingFor(id);
      this.#pending.delete(id);
      resolve(answer);
    },
  };

  #pendingFor(id: number): Pending {
    // The one message that a server sends unasked is its notice of disconnection.
    if (id === 0) this.#fail(`Lost the connection to ${this.url}: the server ended it.`);
    const pending = this.#pending.get(id);
    if (!pending) throw new Error("an answer to no request");
    return pending;
  }

  #fail(message: string): void {
    this.#failure ??= new RejoinError(message);
    for (const { reject } of this.#pending.values()) reject(this.#failure);
    this.#pending.clear();
    this.#socket.destroy();
  }
}
