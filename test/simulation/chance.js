/** The one source of chance in a simulation, so that a seed decides everything. */
export function chanceFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  function fraction() {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  }
  const below = (limit) => Math.floor(fraction() * limit);
  return {
    below,
    happens: (probability) => fraction() < probability,
    pick: (choices) => choices[below(choices.length)],
    /** Eight hexadecimal digits. */
    hex: () => (2 ** 32 + below(2 ** 32)).toString(16).slice(1),
  };
}
