// A stand-in for the help desk, with its users in memory: HELPDESK_TOKEN=… node service.mjs
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const PAGE_SIZE = 100;

export async function startHelpdesk(token, port = 0) {
  const users = new Map();
  let lastId = 0;

  function add(values) {
    const user = { ...values, id: ++lastId };
    users.set(String(user.id), user);
    return user;
  }

  const matching = (filter) =>
    [...users.values()].filter((user) =>
      Object.entries(filter).every(([name, value]) => [user[name]].flat().includes(value)),
    );

  function list({ after, ...filter }) {
    const page = matching(filter)
      .filter(({ id }) => id > Number(after ?? 0))
      .slice(0, PAGE_SIZE);
    return { users: page, next: page.length === PAGE_SIZE ? String(page.at(-1).id) : null };
  }

  async function answer(request) {
    if (request.headers.authorization !== `Bearer ${token}`) return [401, "wrong token"];
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    if (request.method === "GET") return [200, list(Object.fromEntries(searchParams))];
    const id = pathname.slice("/users/".length);
    const user = users.get(id);
    if (request.method !== "POST" && !user) return [404, "no such user"];
    if (request.method === "DELETE") return [200, users.delete(id)];
    const values = await json(request);
    if (matching({ login: values.login }).some((other) => other !== user)) {
      return [409, "the login is taken"];
    }
    if (values.title) values.title = values.title.trim();
    return user ? [200, Object.assign(user, values)] : [201, add(values)];
  }

  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(() => [400, "malformed request"]);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, add, matching, stop };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log((await startHelpdesk(process.env.HELPDESK_TOKEN, 8390)).url);
}
