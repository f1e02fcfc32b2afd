import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { isLoopback } from "../functions/config/addresses.ts";
import type { ConsoleSettings } from "../functions/config/schema/console.ts";
import { messageOf, RejoinError } from "../functions/model/errors.ts";
import { SignIn } from "./access/sign-in.ts";
import { tokenAccess } from "./access/token.ts";
import { type ConsoleParts, consoleApp } from "./server.ts";

/** Who is let in: a team that signs in, or else one person, who gets a token. */
export type Audience = { readonly team: ConsoleSettings } | { readonly person: string };

export interface ListenOptions extends Omit<ConsoleParts, "access"> {
  readonly host: string;
  /** 0 for any. */
  readonly port: number;
  readonly audience: Audience;
}

export interface Listening {
  /** What to open in a browser. */
  readonly address: string;
  /** Where it listens. Behind a proxy, that is elsewhere. */
  readonly origin: string;
  close(): void;
}

/** Serves the console from this process. */
export async function listen({
  host,
  port,
  audience,
  ...parts
}: ListenOptions): Promise<Listening> {
  refuseExposure(host, audience);
  const server = createServer();
  const origin = await bind(server, host, port);
  const { access, address } = accessAt(origin, audience, parts.log);
  const { fetch } = consoleApp({ ...parts, access });
  // The engine runs in this process too, and keeps Node's own Request and Response.
  server.on("request", getRequestListener(fetch, { overrideGlobalObjects: false }));
  return { address, origin, close: () => server.close().closeAllConnections() };
}

/** Beyond loopback it takes sign-in, and TLS in front. */
function refuseExposure(host: string, audience: Audience): void {
  if (isLoopback(host)) return;
  if (!("team" in audience)) {
    throw new RejoinError(
      "Without sign-in the console listens only on loopback. Leave out --host, or set up sign-in as docs/console-access.md shows.",
    );
  }
  if (audience.team.url?.toLowerCase().startsWith("https:")) return;
  throw new RejoinError(
    'Beyond loopback the console needs a proxy that adds TLS. Give its https:// address as "url" under "console".',
  );
}

async function bind(server: Server, host: string, port: number): Promise<string> {
  await once(server.listen(port, host), "listening").catch((cause) => {
    throw new RejoinError(
      `Cannot listen on port ${port}: ${messageOf(cause)}. Choose another with --port.`,
    );
  });
  const bound = server.address();
  const taken = typeof bound === "object" ? bound?.port : port;
  return new URL(`http://${isIPv6(host) ? `[${host}]` : host}:${taken}`).origin;
}

function accessAt(listening: string, audience: Audience, log: ConsoleParts["log"]) {
  if ("person" in audience) {
    const access = tokenAccess(listening, audience.person);
    return { access, address: access.address };
  }
  const { url = listening, signIn: settings } = audience.team;
  const { origin } = new URL(url);
  const key = randomBytes(32).toString("hex");
  return { access: new SignIn({ origin, settings, key, log }), address: `${origin}/` };
}
