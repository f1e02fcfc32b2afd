import { isIPv4 } from "node:net";

export interface S3Address {
  readonly bucket: string;
  readonly key: string;
}

export interface SecretReference {
  readonly service: "secretsmanager" | "ssm";
  /** A name or an ARN, as the service takes it. */
  readonly id: string;
  /** The member that holds the password, where the secret is a JSON object. */
  readonly key?: string;
}

// The key is taken as typed, as the AWS command takes it: nothing in it is decoded.
const S3_PATH = /^s3:\/\/([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])\/(.*[^/])$/;
const SECRET = /^secretsmanager:\/\/((?:arn:[\w:-]+:secret:)?[\w/+=.@-]+)(?:#(.+))?$/;
const PARAMETER = /^ssm:\/\/((?:arn:[\w:-]+:parameter)?\/?[\w.-]+(?:\/[\w.-]+)*)$/;

/** Nothing for any other path. */
export function parseS3Path(path: string): S3Address | undefined {
  const [, bucket, key] = S3_PATH.exec(path) ?? [];
  return bucket && key ? { bucket, key } : undefined;
}

/** Nothing for a password that is given as it is. */
export function parseSecretReference(text: string): SecretReference | undefined {
  const [, id, key] = SECRET.exec(text) ?? [];
  if (id) return { service: "secretsmanager", id, ...(key && { key }) };
  const [, name] = PARAMETER.exec(text) ?? [];
  if (!name) return undefined;
  // A name in a hierarchy starts with a slash, which is easily lost after the scheme's two.
  return { service: "ssm", id: /^[\w.-]+\//.test(name) ? `/${name}` : name };
}

/** It would otherwise be taken for the name of a local file. */
export function isMalformedS3Path(path: string): boolean {
  return /^\s*s3:/i.test(path) && !parseS3Path(path);
}

/** It would otherwise be sent as the password, which can lock the account. */
export function isMalformedSecretReference(text: string): boolean {
  const meantAsOne = /^\s*(secrets?-?manager|ssm|arn:aws[\w-]*:(secretsmanager|ssm)):/i;
  return meantAsOne.test(text) && !parseSecretReference(text);
}

export function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || (isIPv4(host) && host.startsWith("127."));
}

/** The URL is often the only credential, so it travels in clear text only within this machine. */
export function isWebhookUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname, username, password } = new URL(text);
  const isLocal = protocol === "http:" && isLoopback(hostname.replace(/^\[|\]$/g, ""));
  return (protocol === "https:" || isLocal) && username + password === "";
}
