import { inflateRawSync } from "node:zlib";
import { expect } from "vitest";

// Every secret and every personal value in the leak test has one of these two words in it.
export const [SECRET, PERSONAL] = ["hushhush", "personal7"];

const BASE64 = /[A-Za-z0-9+/]{12,}={0,2}/g;
const DIGEST = /^[0-9a-f]+$/;

/** Each place where the text has this word: as it is, in base64, or in a compressed page. */
export function sightings(word, text) {
  return layersOf(text).flatMap((layer) => {
    const at = layer.toLowerCase().indexOf(word);
    return at < 0 ? [] : layer.slice(Math.max(0, at - 160), at + 80);
  });
}

export function expectNone(word, textsByPlace) {
  for (const [place, text] of Object.entries(textsByPlace)) {
    expect.soft(sightings(word, text), `${word} in ${place}`).toEqual([]);
  }
}

/** The text, and all that it holds in base64 or in compressed pages. */
export function layersOf(text) {
  const runs = [...new Set(text.match(BASE64))].filter((run) => !DIGEST.test(run));
  return [text, ...runs.flatMap((run) => layersOf(decoded(run)))];
}

function decoded(run) {
  const bytes = Buffer.from(run, "base64");
  try {
    return inflateRawSync(bytes).toString();
  } catch {
    return bytes.toString("latin1");
  }
}

/** Every item as it is stored, the embedded queues included. */
export async function storedText({ backEnd }) {
  const lines = [];
  for await (const items of backEnd.everything()) {
    lines.push(...items.map(({ partition, sort, value }) => `${partition} ${sort} ${value}`));
  }
  return lines.join("\n");
}
