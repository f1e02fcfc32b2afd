import { BlockList, isIP, isIPv6 } from "node:net";
import type { ConnectorSettings } from "../functions/config/topology.ts";
import { endpointOf } from "../functions/connectors/ldap/endpoint.ts";

const THIS_MACHINE = new BlockList();
THIS_MACHINE.addSubnet("127.0.0.0", 8);
THIS_MACHINE.addAddress("0.0.0.0");
THIS_MACHINE.addSubnet("::", 127, "ipv6");

const LDAP_FORM =
  "write ldaps://host:port or ldap://host:port; a login belongs in bindDn and password";
const OTHER_FORM = "write a URL with a host and no password; a secret has a setting of its own";

/** Why a function could not use a connector's URL. It never repeats the URL, which may hold a login. */
export function faultOfUrl(url: string, kind: ConnectorSettings["kind"]): string | undefined {
  const host = kind === "ldap" ? directoryHostOf(url) : hostOf(url);
  if (!host) return kind === "ldap" ? LDAP_FORM : OTHER_FORM;
  if (!isThisMachine(host)) return undefined;
  return `a Lambda cannot reach ${host}; use the server's address on the network, with the construct's "vpc" if that is private`;
}

function directoryHostOf(url: string): string | undefined {
  try {
    return endpointOf({ url }).host;
  } catch {
    return undefined;
  }
}

function hostOf(url: string): string | undefined {
  if (!URL.canParse(url)) return undefined;
  const { hostname, password } = new URL(url);
  return password ? undefined : hostname.toLowerCase().replace(/^\[|\]$/g, "");
}

function isThisMachine(host: string): boolean {
  if (!isIP(host)) return /(^|\.)localhost\.?$/.test(host);
  return THIS_MACHINE.check(host, isIPv6(host) ? "ipv6" : "ipv4");
}
