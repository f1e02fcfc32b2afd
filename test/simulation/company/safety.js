/** Gives the check that each write to the directory must pass, whatever faults there are. */
export function guardDirectory({ world, people, directory, options, approvedTitles, titlesHeld }) {
  const loginHolders = new Map();

  function checkAccount(change, before) {
    const key = (before?.attributes ?? change.set).key?.[0];
    const person = people.get(key);
    world.require(person && !person.hasTwins, "an account that is not ours was written to");
    if (change.type === "add") {
      const isFirst = directory.withValue("person", "key", key).length === 0;
      world.require(isFirst, `${key} got a second account`);
      const holder = loginHolders.get(change.set.uid[0]) ?? key;
      world.require(holder === key, `${key} got the login of ${holder}`);
      loginHolders.set(change.set.uid[0], key);
    }
    if (change.type === "delete" || change.set?.locked?.length) {
      world.require(person?.hasBeenAway, `${key} lost their account, and had not left`);
    }
    if (change.type === "add" || change.set?.title) checkTitle(person, change);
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

  return (type, change, before) => type === "person" && checkAccount(change, before);
}

export function guardApp(company) {
  return (type, change) => {
    const [key] = change.type === "add" ? change.set.key : [];
    const isFirst = !key || company.app.withValue(type, "key", key).length === 0;
    company.world.require(isFirst, `${key} got a second account in the app`);
  };
}
