import { PEOPLE } from "./topology.js";

// What the targets must hold, from the truth alone. It shares no code with the engine. Logins are
// the engine's to choose, so references are compared by the key of whoever they point to.

export function expectedOf({ people, groups, options }) {
  const here = [...people.values()].filter(({ isHere }) => isHere);
  const served = here.filter(({ hasTwins, isRefused }) => !hasTwins && !isRefused);
  const exists = (key) => groups.has(key) || served.some((person) => person.key === key);
  const state = {};
  for (const person of served) {
    const { key, first, last, room, unit, manager } = person;
    const listing = options.hasPhones ? person.listing : undefined;
    const titles = [person.title, listing?.title];
    const title = (options.phonesRankFirst ? titles.reverse() : titles).find(Boolean);
    state[`the account of ${key}`] = {
      parent: options.movesAccounts ? `ou=${unit},${PEOPLE}` : PEOPLE,
      cn: `${first} ${last}`,
      title: options.shoutsTitles ? title?.toUpperCase() : title,
      phone: listing?.phone,
      room,
      manager: exists(manager) ? manager : undefined,
    };
  }
  for (const [name, members] of groups) state[`group ${name}`] = [...members].filter(exists).sort();
  for (const person of options.hasApp ? here : []) {
    const loginOf = exists(person.key) ? person.key : undefined;
    state[`the account of ${person.key} in the app`] = { loginOf };
  }
  const inbox = here.flatMap((one) => (one.hasTwins ? "ambiguous" : one.isRefused ? "error" : []));
  return { ...state, inbox: inbox.sort() };
}

export function actualOf({ people, directory, app }) {
  const keyAt = (dn) => {
    const { attributes } = [...directory.entries.values()].find((one) => one.dn === dn) ?? {};
    return (attributes?.key ?? attributes?.cn)?.[0] ?? dn;
  };
  const state = {};
  for (const { dn, attributes } of directory.all("person")) {
    const { key, cn, title, phone, room, manager, locked } = singles(attributes);
    if (!key || locked || people.get(key).hasTwins) continue;
    const parent = dn.replace(/^[^,]*,/, "");
    const account = { parent, cn, title, phone, room, manager: manager && keyAt(manager) };
    state[`the account of ${key}`] = account;
  }
  for (const { attributes } of directory.all("group")) {
    state[`group ${attributes.cn}`] = (attributes.member ?? []).map(keyAt).sort();
  }
  for (const { attributes } of app?.all("person") ?? []) {
    const [holder] = directory.withValue("person", "uid", attributes.login?.[0]);
    const loginOf = attributes.login && keyAt(holder?.dn ?? "nobody");
    state[`the account of ${attributes.key} in the app`] = { loginOf };
  }
  return state;
}

function singles(attributes) {
  return Object.fromEntries(
    Object.entries(attributes).map(([name, values]) => [name, `${values}`]),
  );
}
