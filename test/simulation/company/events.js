import { PEOPLE } from "./topology.js";

// Each event changes the truth, or meddles with the directory. It does nothing if it cannot happen.

const LAST_NAMES = ["Lee", "Lee", "Roy", "Kim"];
const DETAILS = {
  first: ["Ann", "Bo", "Cy"],
  last: LAST_NAMES,
  title: [undefined, "Clerk", "Chief"],
  unit: ["sales", "labs"],
  room: [undefined, "1", "2"],
};

export function joiner({ world, people, options, directory }) {
  const { pick, happens } = world.chance;
  const key = world.unique("p");
  const details = Object.entries(DETAILS).map(([name, values]) => [name, pick(values)]);
  const person = { key, number: world.unique("n"), isHere: true, ...Object.fromEntries(details) };
  person.manager = pick([...people.keys()]);
  person.isRefused = happens(0.05);
  people.set(key, person);
  if (!options.joins || person.isRefused || !happens(0.35)) return;
  // One account is there to be adopted. Two are ambiguous.
  person.hadAccount = true;
  person.hasTwins = happens(0.3);
  for (let count = person.hasTwins ? 2 : 1; count > 0; count--) {
    const uid = world.unique("old");
    directory.add("person", `uid=${uid},${PEOPLE}`, { uid: [uid], key: [key], title: ["Old"] });
  }
}

function mover({ world: { chance }, somebody, people }) {
  const name = chance.pick([...Object.keys(DETAILS), "title", "room", "manager"]);
  Object.assign(somebody() ?? {}, { [name]: chance.pick(DETAILS[name] ?? [...people.keys()]) });
}

/** Whether an old account of someone who came and went unseen was adopted, no model can say. */
function leaver({ somebody }) {
  const person = somebody(({ hadAccount, wasSynced }) => !hadAccount || wasSynced);
  if (person) Object.assign(person, { isHere: false, hasBeenAway: true });
}

function rehire({ world, people }) {
  const person = world.chance.pick([...people.values()].filter(({ isHere }) => !isHere));
  if (!person) return;
  person.isHere = true;
  if (world.chance.happens(0.5)) person.number = world.unique("n");
}

function reissuedAnchor({ world, somebody }) {
  Object.assign(somebody() ?? {}, { number: world.unique("n") });
}

function phoneBookEdit({ world: { chance }, somebody }) {
  const listing = { phone: chance.pick(["11", "22"]), title: chance.pick([undefined, "Agent"]) };
  Object.assign(somebody() ?? {}, { listing: chance.happens(0.8) ? listing : undefined });
}

export function groupEdit({ world, groups, people, options }) {
  if (options.hr !== "directory with groups") return;
  const { pick, happens } = world.chance;
  const name = groups.size === 0 || happens(0.2) ? world.unique("g") : pick([...groups.keys()]);
  if (groups.has(name) && happens(0.1)) return groups.delete(name);
  const members = groups.get(name) ?? new Set();
  groups.set(name, members);
  for (const member of [...people.keys(), ...groups.keys()]) {
    if (member !== name && happens(0.35) && !members.delete(member)) members.add(member);
  }
}

function editInTarget({ world, directory, somebody, options }) {
  const person = somebody(({ wasSynced, hasTwins }) => wasSynced && !hasTwins);
  const [account] = directory.withValue("person", "key", person?.key ?? "nobody");
  // With no join rule, an account that is edited while its creation is in doubt is anybody's.
  if (!account || !options.joins) return;
  const uid = world.unique("renamed");
  world.chance.pick([
    () => directory.edit(account, { cn: ["Meddled"], title: ["Meddled"], manager: [] }),
    () => directory.rename(account, account.dn.replace(/=[^,]*/, `=${uid}`)),
    () => directory.remove(account),
  ])();
}

function editOfGroupInTarget({ world: { chance }, directory }) {
  const group = chance.pick(directory.all("group"));
  if (!group) return;
  const member = directory.all("person").flatMap(({ dn }) => (chance.happens(0.3) ? dn : []));
  if (chance.happens(0.2)) directory.remove(group);
  else directory.edit(group, { member });
}

function twinRemoved({ directory, somebody }) {
  const person = somebody(({ hasTwins }) => hasTwins);
  if (!person) return;
  directory.remove(directory.withValue("person", "key", person.key)[0]);
  person.hasTwins = false;
}

function ruleChange({ world, options }) {
  const rule = options.hasPhones && world.chance.happens(0.5) ? "phonesRankFirst" : "shoutsTitles";
  options[rule] = !options[rule];
}

/** Some are listed twice, to happen more often. */
export const EVENTS = [
  ...[joiner, joiner, mover, mover, mover, leaver, leaver, rehire, rehire, reissuedAnchor],
  ...[phoneBookEdit, phoneBookEdit, groupEdit, groupEdit],
  ...[editInTarget, editInTarget, editOfGroupInTarget, twinRemoved, ruleChange],
];
