import { type Call, defineConnector, Refusal } from "rejoin";

interface Api {
  readonly url: string;
  readonly token: string;
}

interface UserPage {
  readonly users: object[];
  readonly next: string | null;
}

/** With these the service says no to one user, and has changed nothing. */
const REFUSALS = [400, 404, 409, 422];

async function send(call: Call<Api>, method: string, path: string, body?: object) {
  const { client, signal } = call;
  const response = await fetch(client.url + path, {
    method,
    signal,
    headers: { authorization: `Bearer ${client.token}`, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  if (response.ok) return text === "" ? undefined : JSON.parse(text);
  const message = `The help desk answered ${response.status}: ${text}`;
  throw REFUSALS.includes(response.status) ? new Refusal(message) : new Error(message);
}

/** The pages follow a cursor. With an offset, a delete in mid-read would hide a user. */
async function* users(call: Call<Api>, filter = {}) {
  for (let after: string | null = ""; after !== null; ) {
    const query = new URLSearchParams({ ...filter, after });
    const page: UserPage = await send(call, "GET", `/users?${query}`);
    yield* page.users;
    after = page.next;
  }
}

const user = (id: string) => `/users/${encodeURIComponent(id)}`;

export default defineConnector({
  settings: ["url"],
  secrets: ["token"],
  concurrency: 4,

  connect({ settings: { url }, secrets: { token } }): Api {
    const { protocol, hostname } = new URL(url);
    if (protocol === "https:" || hostname === "127.0.0.1") return { url, token };
    throw new Error("the token would travel in clear text; give an https:// url");
  },

  objects: {
    person: {
      anchor: "id",
      attributes: ["login", "name", "staffId", "title", "emails", "status"],
      multiValued: ["emails"],
      list: (call) => users(call),
      lookUp: (call, values) => users(call, values),
      create: (call, values) => send(call, "POST", "/users", values),
      update: (call, id, values) => send(call, "PATCH", user(id), values),
      delete: (call, id) => send(call, "DELETE", user(id)),
    },
  },
});
