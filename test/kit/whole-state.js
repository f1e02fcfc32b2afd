import { inflateRawSync } from "node:zlib";

/** Every item as it is stored, as text in lower case, with pages and chunks inflated. */
export async function wholeState(home) {
  const texts = [];
  for await (const items of home.backEnd.everything()) {
    for (const { partition, sort, value } of items) {
      const inflated = value.replace(/[A-Za-z0-9+/=]{16,}/g, inflate);
      texts.push(`${partition} ${sort} ${inflated}`.toLowerCase());
    }
  }
  return texts;
}

function inflate(text) {
  try {
    return `${text} ${inflateRawSync(Buffer.from(text, "base64"))}`;
  } catch {
    return text;
  }
}
