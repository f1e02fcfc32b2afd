const MOST_ANSWERS = 10_000;

/** The same function, keeping its answers. Keys may come from data, so their number is bounded. */
export function remembered<Answer extends NonNullable<unknown>>(
  compute: (key: string) => Answer,
  most = MOST_ANSWERS,
): (key: string) => Answer {
  const answers = new Map<string, Answer>();
  return (key) => {
    const known = answers.get(key);
    if (known !== undefined) return known;
    if (answers.size >= most) answers.clear();
    const answer = compute(key);
    answers.set(key, answer);
    return answer;
  };
}
