import { happeningOfWrite } from "../../engine/follow-up/happenings.ts";
import { nameKey, nameTakenBy } from "../../engine/joining/terms.ts";
import {
  alsoEditedIn,
  type Confirmation,
  confirmationIn,
} from "../../engine/staging/confirmation.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { openIntents } from "../../store/records/intents.ts";
import { put } from "../../store/records/json.ts";
import { getLosses, lossKey } from "../../store/records/losses.ts";
import { getObjects } from "../../store/records/objects.ts";
import { getReadState } from "../../store/records/reads.ts";
import type { SpaceContext } from "../batch/batch.ts";
import { accountsOf, linkedIdentities } from "../batch/links.ts";
import { objectsNamed } from "../batch/names.ts";
import { recordWrite, type Sent } from "../export/record.ts";
import { lostObjects } from "./empty-reads.ts";
import { lookalikes } from "./lookalikes.ts";

/**
 * Whether the connector has read as empty where objects were, and not by our deletes. Then a lost
 * add would seem not to have happened, and a lost delete would seem to have.
 */
export async function mayHideWrites(context: SpaceContext): Promise<boolean> {
  const { table, space } = context;
  const { empty = [] } = await getReadState(table, space.connector);
  return !space.wholeFile && lostObjects(context, empty);
}

/**
 * Settles the writes whose answers were lost, from a read made since. One that the read shows is
 * recorded as ours, even where no join rule would find it. The others are still pending.
 */
export async function recoverIntents(context: SpaceContext): Promise<void> {
  const { table, space, ledger } = context;
  for await (const { page, run, intents } of openIntents(table, space.id)) {
    const ids = intents.map((intent) => intent.identity);
    const identities = await getIdentities(table, ids);
    const accounts = await accountsOf(table, space, identities.values());
    // An account that is restored may be linked to nobody.
    const restored = await getObjects(
      table,
      space.id,
      intents.flatMap(({ change, restores }) =>
        restores && change.type !== "add" ? change.anchor : [],
      ),
    );
    const names = intents.flatMap(({ change }) => nameTakenBy(space, change) ?? []);
    const named = await objectsNamed(table, space, names);
    const unnamed = await lookalikes(context, intents);
    const owners = await linkedIdentities(table, space, [...named.values(), ...unnamed.values()]);

    const losses = await getLosses(table, space.id, ids);
    // A file is written whole, so no one write can be blamed.
    const withoutEffect = new Set(space.wholeFile ? [] : identities.keys());

    const recover = (sent: Sent, confirmation: Confirmation) => {
      withoutEffect.delete(sent.identity.id);
      if (losses.has(sent.identity.id))
        ledger.removeAfterwards(lossKey(space.id, sent.identity.id));
      ledger.note(
        { ...happeningOfWrite(space, sent.intent, confirmation.anchor), recovered: true },
        run,
      );
      recordWrite(context, sent, confirmation);
    };

    for (const intent of intents) {
      const { change } = intent;
      const identity = identities.get(intent.identity);
      if (!identity) continue;
      const account =
        intent.restores && change.type !== "add"
          ? restored.get(change.anchor)
          : accounts.get(identity.id);
      if (change.type === "delete") {
        if (account?.missing) recover({ intent, identity, before: account }, account);
        continue;
      }
      const name = nameTakenBy(space, change);
      const object =
        name === undefined ? (unnamed.get(intent) ?? account) : named.get(nameKey(space, name));
      if (!object) continue;
      // Where the anchor follows from the DN, a rename reads as one object gone and another new.
      const isOurs = account?.anchor === object.anchor;
      const isNewcomer = !owners.has(object.anchor) && (!account || account.missing);
      const confirmation = (isOurs || isNewcomer) && confirmationIn(space, object, change);
      if (!confirmation) continue;
      const alsoEdited = alsoEditedIn(object, intent);
      recover({ intent, identity, before: object }, { ...confirmation, alsoEdited });
    }
    for (const id of withoutEffect) {
      ledger.writeAfterwards(put(lossKey(space.id, id), (losses.get(id) ?? 0) + 1));
    }
    ledger.removeAfterwards(page);
    await ledger.commit();
  }
}
