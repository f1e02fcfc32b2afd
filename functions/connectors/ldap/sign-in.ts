import { once } from "node:events";
import * as net from "node:net";
import * as tls from "node:tls";
import { messageOf, RejoinError } from "../../model/errors.ts";
import { readAuthorities } from "../authorities.ts";
import { passwordOf } from "../password.ts";
import { withoutQuotes } from "../secret-quotes.ts";
import { Connection } from "./connection.ts";
import { endpointOf, type ServerSettings } from "./endpoint.ts";
import { type Answer, describeResult, RESULT } from "./protocol.ts";

const BIND_ADVICE: Record<number, string> = {
  [RESULT.invalidCredentials]: "The password or `bindDn` is wrong.",
  [RESULT.invalidDNSyntax]: "Check `bindDn`.",
  [RESULT.confidentialityRequired]: "Use ldaps:// or `startTls: true`.",
  [RESULT.strongerAuthRequired]: "Use ldaps:// or `startTls: true`.",
};

/** Connects, secures the connection and binds. */
export async function signIn(settings: ServerSettings): Promise<Connection> {
  const password = await passwordOf(settings.password);
  let outcome = await bind(settings, password);
  if (!(outcome instanceof Connection) && outcome.code === RESULT.invalidCredentials) {
    // It may have been rotated. Trying the same one again would only bring a lockout nearer.
    const latest = await passwordOf(settings.password, { afresh: true });
    if (latest !== password) outcome = await bind(settings, latest);
  }
  if (outcome instanceof Connection) return outcome;
  const refusal = `Cannot sign in to ${settings.url} as ${settings.bindDn}: ${describeResult(outcome)}.`;
  throw new RejoinError(`${refusal} ${BIND_ADVICE[outcome.code] ?? ""}`.trim());
}

/** Gives a connection that is signed in, or the server's refusal. */
async function bind(settings: ServerSettings, password: string): Promise<Connection | Answer> {
  const connection = new Connection(await openSocket(settings), settings.url, settings.timeout);
  const answer = await connection.send({ type: "bind", dn: settings.bindDn, password });
  if (answer.code === RESULT.success) return connection;
  connection.close();
  return { ...answer, message: withoutQuotes(answer.message, [password]) };
}

async function openSocket(settings: ServerSettings): Promise<net.Socket> {
  const { host, port, security } = endpointOf(settings);
  const ca = security === "none" ? undefined : await readAuthorities(settings.caFile);
  const socket = net.connect({ host, port, noDelay: true });
  await reach(socket, "connect", settings.timeout).catch((cause) => {
    const advice = "Check `url`, and that the server is running.";
    throw new RejoinError(`Cannot connect to ${settings.url}: ${causeOf(cause)}. ${advice}`);
  });
  if (security === "none") return socket;
  if (security === "startTls") await askForTls(socket, settings);

  const servername = net.isIP(host) ? undefined : host;
  const secure = tls.connect({ socket, host, servername, ca, rejectUnauthorized: true });
  await reach(secure, "secureConnect", settings.timeout).catch((cause) => {
    const advice = secure.authorizationError
      ? "Its certificate must name the host in `url`, and come from a public authority or one in `caFile`."
      : "Check that the scheme in `url` is the right one for that port.";
    throw new RejoinError(`Cannot set up TLS with ${settings.url}: ${causeOf(cause)}. ${advice}`);
  });
  return secure;
}

async function askForTls(socket: net.Socket, { url, timeout }: ServerSettings): Promise<void> {
  const connection = new Connection(socket, url, timeout);
  const answer = await connection.send({ type: "startTls" });
  if (answer.code !== RESULT.success) {
    connection.close();
    throw new RejoinError(
      `${url} refused StartTLS, so the password was not sent: ${describeResult(answer)}. ` +
        "Use ldaps://, or allow clear text with `startTls: false`.",
    );
  }
  connection.release();
}

/** Waits for a step of connecting, and destroys the socket if that fails. */
async function reach(socket: net.Socket, event: string, timeoutSeconds: number): Promise<void> {
  const giveUp = () => socket.destroy(new Error(`no answer for ${timeoutSeconds} s`));
  const timer = setTimeout(giveUp, timeoutSeconds * 1000);
  await once(socket, event).finally(() => clearTimeout(timer));
}

/** A host with several addresses fails with one error for each, and no message of its own. */
function causeOf(error: unknown): string {
  const errors = error instanceof AggregateError ? error.errors : [error];
  return errors.map(messageOf).join(", ").trim();
}
