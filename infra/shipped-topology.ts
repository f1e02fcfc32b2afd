import { readFileSync } from "node:fs";
import { dirname, isAbsolute, join, normalize } from "node:path";
import { parseS3Path, parseSecretReference } from "../functions/config/addresses.ts";
import { Faults } from "../functions/config/faults.ts";
import { secondsOf } from "../functions/config/interval.ts";
import { accessOf, type Setting } from "../functions/config/kinds/access.ts";
import { parseTopology } from "../functions/config/load.ts";
import { readTopologyFile } from "../functions/config/read-file.ts";
import type { ConnectorSettings, Topology } from "../functions/config/topology.ts";
import { TOPOLOGY_FILE } from "../functions/handlers/lambda/deployment.ts";
import { MINUTE_SECONDS } from "../functions/handlers/lambda/pace.ts";
import { messageOf, RejoinError } from "../functions/model/errors.ts";
import { faultOfUrl } from "./reachable-url.ts";
import { withConnectorsInside, withRulesInside } from "./shipped-module.ts";
import { checkVariables, refuseUnused, type Variables } from "./variables.ts";

export interface ShippedTopology {
  readonly topology: Topology;
  /** What the bundle holds beside the code: the file, its modules inside, and its certificates. */
  readonly files: ReadonlyMap<string, string>;
}

type Refuse = (keys: readonly string[], fault: string) => void;

const LOCAL_PATH = 'a Lambda cannot reach this file; put it in S3 and write "s3://BUCKET/KEY"';
const STORE_IN_AWS =
  'store it in AWS, and write "secretsmanager://NAME" or "ssm://NAME" here or as the value of ' +
  "its variable";
const LITERAL_KEY = `a key cannot be deployed; ${STORE_IN_AWS}`;
const LITERAL_WEBHOOK = `a webhook's URL cannot be deployed; ${STORE_IN_AWS}`;
const UNSET_VARIABLES =
  "A stack does not see this machine's environment. Set variables in the construct's " +
  '"variables", or with --variable NAME=VALUE.';

/** Checks the file as the functions will read it, and that it holds nothing secret or out of reach. */
export function shippedTopology(file: string, variables: Variables): ShippedTopology {
  checkVariables(variables);
  const text = readText(file);
  refuseUnused(variables, text, file);
  const folder = dirname(file);
  const faults = new Faults(file);
  const files = new Map([[TOPOLOGY_FILE, text]]);

  const { connectors, module, secretKey, announce, console } = readTopologyFile(
    text,
    variables,
    faults,
  );
  if (secretKey && !parseSecretReference(secretKey)) faults.at(["secretKey"], LITERAL_KEY);
  if (announce?.webhook && !parseSecretReference(announce.webhook))
    faults.at(["announce", "webhook"], LITERAL_WEBHOOK);
  if (console && !parseSecretReference(console.signIn.clientSecret))
    faults.at(
      ["console", "signIn", "clientSecret"],
      `a secret cannot be deployed; ${STORE_IN_AWS}`,
    );
  for (const [name, settings] of Object.entries(connectors)) {
    const refuse: Refuse = (keys, fault) => faults.at(["connectors", name, ...keys], fault);
    if (settings.pollEvery) checkInterval(secondsOf(settings.pollEvery), refuse);
    checkAccess(settings, refuse);
    for (const caFile of accessOf(settings).caFiles) {
      if (!parseS3Path(caFile.value))
        files.set(caFile.value, certificatesIn(folder, caFile, refuse));
    }
  }
  throwWithAdvice(faults);
  const topology = parseTopology(text, { folder, env: variables, file });
  const withRules = module ? withRulesInside(text, module, folder) : text;
  files.set(TOPOLOGY_FILE, withConnectorsInside(withRules, topology, faults));
  return { topology, files };
}

function readText(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch (cause) {
    throw new RejoinError(`Cannot read the topology file ${file} (${messageOf(cause)}).`, {
      cause,
    });
  }
}

function checkInterval(seconds: number, refuse: Refuse): void {
  if (seconds < MINUTE_SECONDS || seconds % MINUTE_SECONDS === 0) return;
  const minutes = Math.floor(seconds / MINUTE_SECONDS);
  refuse(
    ["pollEvery"],
    `above a minute, a schedule takes whole minutes; write ${minutes}m or ${minutes + 1}m`,
  );
}

function checkAccess(settings: ConnectorSettings, refuse: Refuse): void {
  const { dataFiles, urls, secrets } = accessOf(settings);
  for (const { keys, value } of dataFiles) if (!parseS3Path(value)) refuse(keys, LOCAL_PATH);
  for (const { keys, value } of urls) {
    const fault = faultOfUrl(value, settings.kind);
    if (fault) refuse(keys, fault);
  }
  for (const { keys, value } of secrets) {
    const noun = keys[0] === "password" ? "a password" : "a secret";
    if (!parseSecretReference(value)) refuse(keys, `${noun} cannot be deployed; ${STORE_IN_AWS}`);
  }
}

/** The functions look for it at the same path from the topology file, which is the bundle's root. */
function certificatesIn(folder: string, { keys, value: caFile }: Setting, refuse: Refuse): string {
  if (isAbsolute(caFile) || /^\.\.[\\/]/.test(normalize(caFile))) {
    refuse(keys, "to be deployed it needs a relative path inside this file's folder, or s3://");
    return "";
  }
  try {
    const text = readFileSync(join(folder, caFile), "utf8");
    if (text.includes("PRIVATE KEY")) {
      refuse(keys, "its private key would be deployed; keep only the certificates in it");
    }
    return text;
  } catch (error) {
    refuse(keys, `it cannot be read (${messageOf(error)})`);
    return "";
  }
}

function throwWithAdvice(faults: Faults): void {
  const { message } = faults.toError();
  if (message.includes("is not set")) throw new RejoinError(`${message}\n${UNSET_VARIABLES}`);
  faults.throwIfAny();
}
