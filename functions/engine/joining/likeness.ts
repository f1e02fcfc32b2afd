import { digitsOf, type Profile, wordsOf } from "./profile.ts";

/** How much an account looks like a person's, from 0 to 1, and why. It is no probability. */
export interface Likeness {
  readonly score: number;
  readonly reasons: readonly string[];
}

type Sign = readonly [weight: number, reason: string];

/** Names that share less than this of their pairs of letters are different names. */
const SIMILAR = 0.55;
/** Fewer letters or digits than this agree by chance. */
const TELLING = 3;
/** One end of a family name outlasts a slip in it. The longer tells more, if it does. */
const ENDS = [2, 4];

/** Keys that two profiles share if they are alike at all, so that only those need be compared. */
export function cluesTo({ names, logins, addresses, numbers }: Profile): Set<string> {
  const clues = new Set<string>();
  for (const address of addresses) clues.add(`address ${address}`);
  for (const number of [...numbers, ...numbersIn(logins)]) clues.add(`number ${number}`);
  for (const stem of logins.flatMap(stemsOf)) clues.add(`login ${stem}`);
  for (const words of names) {
    for (const login of loginsFor(words)) clues.add(`login ${login}`);
    clues.add(`name ${words.toSorted().join(" ")}`);
    const [given, family = ""] = [words[0], words.at(-1)];
    for (const length of ENDS) {
      clues.add(`name ${given} ${family.slice(0, length)}-`);
      clues.add(`name ${given} -${family.slice(-length)}`);
    }
    clues.add(`family ${family}`);
  }
  return clues;
}

export function likenessOf(account: Profile, person: Profile): Likeness {
  const signs = [byAddress, byNumber, byName, byLogin]
    .flatMap((signsOf) => signsOf(account, person).sort(strongestFirst).slice(0, 1))
    .sort(strongestFirst);
  const doubt = signs.reduce((rest, [weight]) => rest * (1 - weight), 1);
  return { score: Math.round((1 - doubt) * 100) / 100, reasons: signs.map(([, reason]) => reason) };
}

function byAddress(account: Profile, person: Profile): Sign[] {
  return shared(account.addresses, person.addresses).map((one) => [0.9, `same address ${one}`]);
}

function byNumber(account: Profile, { numbers }: Profile): Sign[] {
  const inLogins = shared(numbersIn(account.logins), numbers);
  return [
    ...shared(account.numbers, numbers).map((one): Sign => [0.8, `same number ${one}`]),
    ...inLogins.map((one): Sign => [0.5, `the login has their number ${one}`]),
  ];
}

function byName(account: Profile, person: Profile): Sign[] {
  return account.names.flatMap((ours) =>
    person.names.flatMap((theirs): Sign[] => {
      const similarity = dice(ours, theirs);
      const isFull = ours.length > 1 && theirs.length > 1;
      if (similarity === 1) return [[isFull ? 0.7 : 0.4, "same name"]];
      if (isFull && similarity >= SIMILAR) return [[0.65 * similarity, "similar name"]];
      return ours.at(-1) === theirs.at(-1) ? [[0.2, "same family name"]] : [];
    }),
  );
}

function byLogin(account: Profile, person: Profile): Sign[] {
  const fromNames = person.names.flatMap(loginsFor);
  const fromLogins = person.logins.flatMap(stemsOf);
  return account.logins.flatMap((login): Sign[] => {
    const stems = stemsOf(login);
    if (person.logins.includes(login)) return [[0.6, `same login ${login}`]];
    if (shared(stems, fromNames).length > 0) return [[0.45, `the login ${login} fits the name`]];
    return shared(stems.slice(0, 1), fromLogins).length > 0
      ? [[0.35, `the login ${login} is like theirs`]]
      : [];
  });
}

/** The usual ways to make a login of a name. */
function loginsFor(words: readonly string[]): string[] {
  const [given = "", family = ""] = [words[0], words.at(-1)];
  if (words.length < 2) return [given];
  return [given + family, family + given, given[0] + family, family + given[0], given + family[0]];
}

/** Its letters, also without a first or last word: "adm-a.lee2" may be alee. */
function stemsOf(login: string): string[] {
  const words = wordsOf(login);
  const parts = words.length > 1 ? [words, words.slice(1), words.slice(0, -1)] : [words];
  return parts.map((some) => some.join("")).filter((stem) => stem.length >= TELLING);
}

function numbersIn(logins: readonly string[]): string[] {
  return logins.map(digitsOf).filter((digits) => digits.length >= TELLING);
}

/** The share of their pairs of adjacent letters that two names have in common, in any order of words. */
function dice(one: readonly string[], other: readonly string[]): number {
  const [ours, theirs] = [pairsIn(one), pairsIn(other)];
  return (2 * [...ours].filter((pair) => theirs.has(pair)).length) / (ours.size + theirs.size);
}

function pairsIn(words: readonly string[]): Set<string> {
  const text = ` ${words.join(" ")} `;
  return new Set(Array.from({ length: text.length - 1 }, (_, at) => text.slice(at, at + 2)));
}

function shared(ours: readonly string[], theirs: readonly string[]): string[] {
  return ours.filter((one) => theirs.includes(one));
}

function strongestFirst([one]: Sign, [other]: Sign): number {
  return other - one;
}
