import { randomUUID } from "node:crypto";
import { json } from "node:stream/consumers";
import { reply, serviceForFile } from "./front.js";
import {
  checkMembers,
  checkOperations,
  checkUser,
  demand,
  patchedGroup,
  patchedUser,
  Refusal,
} from "./identity-center-rules.js";

const BASE = "/tenant-1/scim/v2";
const LARGEST_PAGE = 100;
const PER_SECOND = { reads: 40, writes: 25 };
const FILTER = /^([\w.]+) eq ("(?:[^"\\]|\\.)*")$/;
const KINDS = {
  Users: { store: "users", name: "userName", filters: ["userName", "externalId", "groups.value"] },
  Groups: { store: "groups", name: "displayName", filters: ["displayName", "externalId"] },
};

/**
 * Stands in for IAM Identity Center, with its quirks and limits. A group's `members` is a set of
 * ids. It limits the rate only while `throttles` is set, and lists what it turned down in `refused`.
 */
export function identityCenterForFile() {
  const state = { users: new Map(), groups: new Map() };
  state.addUser = (user) => save(state, KINDS.Users, { id: randomUUID(), ...user });
  state.addGroup = ({ members = [], ...group }) =>
    save(state, KINDS.Groups, { id: randomUUID(), ...group, members: new Set(members) });
  state.membersOf = (name) =>
    [...state.named(name).members].map((id) => state.users.get(id).userName).sort();

  async function handler(request, response) {
    try {
      const body = /^P/.test(request.method) ? await json(request) : undefined;
      demand(request.headers.authorization === `Bearer ${state.token}`, "Unauthorized", 401);
      if (state.throttles) count(state, request.method === "GET" ? "reads" : "writes");
      reply(response, ...serve(state, request, body));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      state.refused.push(`${error.status} ${error.message}`);
      reply(response, error.status, { status: `${error.status}`, detail: error.message });
    }
  }
  const reset = () =>
    Object.assign(state, { throttles: false, refused: [], reads: [], writes: [] });
  return serviceForFile({ path: `${BASE}/`, handler, state, reset });
}

function count(state, lane) {
  state[lane] = state[lane].filter((time) => time > Date.now() - 1000);
  demand(state[lane].length < PER_SECOND[lane], "ThrottlingException", 429);
  state[lane].push(Date.now());
}

function serve(state, { method, url }, body) {
  const { pathname, searchParams } = new URL(url, "http://127.0.0.1");
  const [, endpoint, id] = pathname.slice(BASE.length).split("/");
  const kind = KINDS[endpoint];
  demand(kind && pathname.startsWith(BASE), "No such endpoint", 404);
  if (id === undefined && method === "GET") return [200, list(state, kind, searchParams)];
  if (id === undefined) return [201, shown(create(state, kind, body))];

  const held = state[kind.store].get(decodeURIComponent(id));
  demand(held, "No such resource", 404);
  if (method === "GET") return [200, shown(held)];
  if (method === "DELETE") {
    state[kind.store].delete(held.id);
    for (const { members } of state.groups.values()) members.delete(held.id);
    return [204];
  }
  checkOperations(body.Operations);
  if (kind === KINDS.Users) return [200, save(state, kind, patchedUser(held, body.Operations))];
  save(state, kind, patchedGroup(held, body.Operations, state.users));
  return [204];
}

function create(state, kind, { schemas, ...resource }) {
  if (kind === KINDS.Users) return state.addUser(resource);
  const members = resource.members && checkMembers(resource.members, state.users);
  return state.addGroup({ ...resource, members });
}

function save(state, kind, resource) {
  if (kind === KINDS.Users) checkUser(resource);
  const name = resource[kind.name]?.toLowerCase();
  demand(name, "A name is missing");
  for (const other of state[kind.store].values()) {
    demand(other.id === resource.id || other[kind.name].toLowerCase() !== name, "Duplicate", 409);
  }
  state[kind.store].set(resource.id, resource);
  return resource;
}

function shown(resource) {
  return resource.members ? { ...resource, members: [] } : resource;
}

/** Without a cursor the list ends after one page, and nothing shows that there is more. */
function list(state, kind, query) {
  for (const key of query.keys()) demand(/^(filter|cursor|count)$/.test(key), `No ${key}`);
  const size = Number(query.get("count") ?? LARGEST_PAGE);
  demand(size >= 1 && size <= LARGEST_PAGE, "count is out of range");
  const after = atob(query.get("cursor") ?? "");
  const rest = [...state[kind.store].values()]
    .filter(matcherOf(state, kind, query.get("filter")))
    .filter(({ id }) => id > after)
    .sort((left, right) => (left.id < right.id ? -1 : 1));
  const Resources = rest.slice(0, size).map(shown);
  const page = { itemsPerPage: Resources.length, Resources };
  if (!query.has("cursor")) return { ...page, totalResults: Resources.length, startIndex: 1 };
  return rest.length > size
    ? { ...page, nextCursor: btoa(`${Resources.at(-1).id}\u00fb\u00ff`) }
    : page;
}

function matcherOf(state, kind, filter) {
  if (filter === null) return () => true;
  const [, attribute, literal] = FILTER.exec(filter) ?? [];
  demand(kind.filters.includes(attribute), "That filter is not supported");
  const value = JSON.parse(literal);
  if (attribute === "groups.value") return ({ id }) => state.groups.get(value)?.members.has(id);
  return (resource) => resource[attribute]?.toLowerCase() === value.toLowerCase();
}
