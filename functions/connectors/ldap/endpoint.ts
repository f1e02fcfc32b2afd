import { isLoopback } from "../../config/addresses.ts";
import type { LdapSettings } from "../../config/kinds/ldap.ts";
import { RejoinError } from "../../model/errors.ts";

export interface Endpoint {
  readonly host: string;
  readonly port: number;
  readonly security: "ldaps" | "startTls" | "none";
}

const SERVER_URL = /^ldaps?:\/\/[^\s/@?#]+\/?$/i;

/** The settings, for one of the servers in `url`. */
export type ServerSettings = LdapSettings & { readonly url: string };

/** Where to connect first, and how the password is protected on its way there. */
export function endpointOf(settings: Pick<LdapSettings, "url" | "startTls" | "caFile">): Endpoint {
  const [url = ""] = [settings.url].flat();
  if (!SERVER_URL.test(url) || !URL.canParse(url)) {
    // The URL is not repeated, since a wrong one may hold a password.
    throw new RejoinError(
      "`url` must be ldap://host:port or ldaps://host:port, with no more to it.",
    );
  }
  const { protocol, hostname, port } = new URL(url);
  const host = hostname.replace(/^\[|\]$/g, "").toLowerCase();
  if (protocol === "ldaps:") return { host, port: Number(port || 636), security: "ldaps" };
  const startTls = settings.startTls ?? (settings.caFile !== undefined || !isLoopback(host));
  return { host, port: Number(port || 389), security: startTls ? "startTls" : "none" };
}
