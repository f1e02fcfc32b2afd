import { parseSecretReference } from "../config/addresses.ts";

/** The password that the setting holds or names. The AWS SDK is loaded only for one that it names. */
export async function passwordOf(setting: string, { afresh = false } = {}): Promise<string> {
  const reference = parseSecretReference(setting);
  if (!reference) return setting;
  return (await import("./aws/secrets.ts")).readSecret(reference, { afresh });
}
