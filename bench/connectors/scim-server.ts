// A SCIM server that does as little as it can, so that the clients are what is measured.
import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";

const users: string[] = [];

async function answerTo(request: IncomingMessage): Promise<string> {
  const { pathname, searchParams } = new URL(request.url ?? "", "http://127.0.0.1");
  if (pathname !== "/Users") return "{}";
  if (request.method === "POST") {
    const user = `{"id":"${randomUUID()}",${(await text(request)).slice(1)}`;
    users.push(user);
    return user;
  }
  if (request.method === "DELETE") users.length = 0;
  const start = Number(searchParams.get("startIndex")) - 1;
  const page = users.slice(start, start + Number(searchParams.get("count")));
  return `{"totalResults":${users.length},"Resources":[${page.join(",")}]}`;
}

const server = createServer(async (request, response) => {
  response.statusCode = request.method === "POST" ? 201 : 200;
  response.setHeader("content-type", "application/scim+json").end(await answerTo(request));
});
server.listen(0, "127.0.0.1", () => process.send?.(server.address()));
process.on("disconnect", () => process.exit());
