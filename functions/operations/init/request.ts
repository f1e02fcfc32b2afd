import { relative, resolve } from "node:path";
import { parseS3Path } from "../../config/addresses.ts";

export interface InitRequest {
  /** Where the topology file goes. */
  readonly folder: string;
  /** A CSV file, an LDAP URL or a SQL URL. */
  readonly from: string;
  readonly table?: string;
  readonly bindDn?: string;
  readonly caFile?: string;
  /** Lets a password travel without TLS beyond loopback. */
  readonly clearText?: boolean;
  readonly encoding?: string;
  /** The password that the file will take from this environment variable, if there is one. */
  password(variable: string): Promise<string | undefined>;
}

/** A path as the topology file must give it. */
export function fromFolder({ folder }: InitRequest, path: string): string {
  return parseS3Path(path) ? path : relative(resolve(folder), resolve(path));
}
