import { randomUUID } from "node:crypto";
import { parse } from "node:querystring";
import express from "express";
import SCIMMY from "scimmy";
import SCIMMYRouters from "scimmy-routers";
import { serviceForFile } from "./front.js";

export const ENTERPRISE = SCIMMY.Schemas.EnterpriseUser.id;
export const BADGES = "urn:ietf:params:scim:schemas:extension:badges:2.0:User";

const { Attribute, Error: ScimError, Schema, SchemaDefinition } = SCIMMY.Types;

class Badges extends Schema {
  static id = BADGES;
  static definition = new SchemaDefinition("Badges", BADGES, "Badges", [
    new Attribute("integer", "floor"),
    new Attribute("boolean", "escorted"),
    new Attribute("string", "doors", { multiValued: true }),
  ]);
}

/** SCIMMY validates every request and applies each PATCH. It is one per process. */
export function scimmyForFile() {
  const state = { users: new Map(), groups: new Map(), respell: undefined };
  const add = (store) => (resource) => {
    const stored = { id: randomUUID(), meta: { created: new Date().toISOString() }, ...resource };
    store.set(stored.id, stored);
    return stored;
  };
  Object.assign(state, { addUser: add(state.users), addGroup: add(state.groups) });

  const { User, Group } = SCIMMY.Resources;
  SCIMMY.Resources.declare(User.extend(SCIMMY.Schemas.EnterpriseUser, false).extend(Badges, false));
  SCIMMY.Resources.declare(Group);
  keep(User, state.users, state.addUser, state);
  keep(Group, state.groups, state.addGroup, state);

  const handler = ({ headers }) => {
    if (headers.authorization !== `Bearer ${state.token}`) throw new Error("Unknown token");
    return "rejoin";
  };
  const app = express().set("query parser", parseQuery);
  app.use("/scim/v2", new SCIMMYRouters({ type: "bearer", handler }));
  const reset = () => {
    state.respell = undefined;
  };
  return serviceForFile({ path: "/scim/v2", handler: app, state, reset });
}

function keep(Resource, store, add, state) {
  const existing = (id) => {
    if (!store.has(id)) throw new ScimError(404, null, "No such resource");
    return store.get(id);
  };
  Resource.egress(({ id, filter }) => {
    if (id) return existing(id);
    return filter ? filter.match([...store.values()]) : [...store.values()];
  });
  Resource.degress(({ id }) => void store.delete(existing(id).id));
  Resource.ingress(({ id }, instance) => {
    const { meta, schemas, ...resource } = JSON.parse(JSON.stringify(instance));
    state.respell?.(resource);
    const name = resource.userName?.toLowerCase();
    for (const other of name ? store.values() : []) {
      if (other.id !== id && other.userName.toLowerCase() === name)
        throw new ScimError(409, "uniqueness", "That userName is taken");
    }
    if (resource.members) {
      resource.members = [...new Map(resource.members.map((one) => [one.value, one])).values()];
    }
    return add(id ? { ...resource, id, meta: existing(id).meta } : resource);
  });
}

/** The routers turn these into numbers in place, which Express 5 no longer keeps. */
function parseQuery(text) {
  const query = { ...parse(text ?? "") };
  for (const key of ["startIndex", "count"]) if (key in query) query[key] = Number(query[key]);
  return query;
}
