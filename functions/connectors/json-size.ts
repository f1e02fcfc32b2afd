const [QUOTE, BACKSLASH, COMMA, LIST, OBJECT] = Buffer.from('"\\,[{');

/**
 * Whether JSON text has more items, lists and objects than this. It is asked before parsing, which
 * can take fifty times the size of the text.
 */
export function hasMorePieces(json: string, most: number): boolean {
  if (json.length <= most) return false;
  let count = 0;
  let isQuoted = false;
  for (let at = 0; at < json.length && count <= most; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) isQuoted = !isQuoted;
    else if (code === BACKSLASH) at++;
    else if (!isQuoted && (code === COMMA || code === LIST || code === OBJECT)) count++;
  }
  return count > most;
}
