/** Gives the check that each write to the directory must pass, whatever faults there are. */
export function guardDirectory(company) {
  const { world, people, groups, directory, options, approvedTitles, titlesHeld } = company;
  const loginHolders = new Map();

  function checkAccount(change, before) {
    const key = (before?.attributes ?? change.set).key?.[0];
    const person = people.get(key);
    world.require(person && !person.hasTwins, "an account that is not ours was written to");
    if (change.type === "add") {
      const isFirst = directory.withValue("person", "key", key).length === 0;
      world.require(isFirst, `${key} got a second account`);
      checkLogin(key, change.set.uid[0]);
    }
    const isKept = change.type === "delete" && options.deprovision === "disable";
    world.require(!isKept, `${key} had their account deleted, and not disabled`);
    if (change.type === "delete" || change.set?.locked?.length) {
      world.require(person?.hasBeenAway, `${key} lost their account, and had not left`);
    }
    if (change.type === "add" || change.set?.title) checkTitle(person, change);
  }

  /** A DN is only unique under its parent, so the directory would not object. */
  function checkLogin(key, login) {
    const [namesake] = directory.withValue("person", "uid", login);
    const holder = namesake?.dn ?? loginHolders.get(login) ?? key;
    world.require(holder === key, `${key} got the login of ${holder}`);
    loginHolders.set(login, key);
  }

  function checkGroup({ type, dn }, before) {
    const isLoss = type === "delete" && groups.has(before.attributes.cn[0]);
    world.require(!isLoss, `${dn} was deleted, and had not left`);
  }

  /** To put back a title that the account had from us is no change that anyone must approve. */
  function checkTitle(person, change) {
    // A change of rules is no change of title.
    const title = `${change.set.title ?? ""}`.toUpperCase();
    const isAsked = options.needsApproval && change.type === "modify" && person?.wasSynced;
    if (isAsked && !person.hasBeenAway && !titlesHeld.has(`${person.key} ${title}`)) {
      world.require(approvedTitles.has(title), `${person.key} got a title that nobody approved`);
    }
    titlesHeld.add(`${person?.key} ${title}`);
  }

  return (type, change, before) => (type === "person" ? checkAccount : checkGroup)(change, before);
}

export function guardApp(company) {
  const { world, people } = company;
  return (type, change, before) => {
    const [key] = (before?.attributes ?? change.set).key;
    const isSecond = change.type === "add" && company.app.withValue(type, "key", key).length > 0;
    world.require(!isSecond, `${key} got a second account in the app`);
    const isLoss = change.type === "delete" && !people.get(key).hasBeenAway;
    world.require(!isLoss, `${key} lost their account in the app, and had not left`);
  };
}
