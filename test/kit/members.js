/** The DNs of a large group's members, which take 45 bytes each in JSON. */
export function members(count) {
  return Array.from(
    { length: count },
    (_, index) => `uid=u${String(index).padStart(7, "0")},ou=people,dc=example,dc=test`,
  );
}
