/** For a question about a part of the topology that is asked for every object. */
export function oncePer<Part extends object, T>(answer: (part: Part) => T) {
  const answers = new WeakMap<Part, T>();
  return (part: Part): T => {
    const known = answers.get(part);
    if (known !== undefined) return known;
    const found = answer(part);
    answers.set(part, found);
    return found;
  };
}
