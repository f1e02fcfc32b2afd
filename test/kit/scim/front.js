import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { afterAll, beforeAll, beforeEach } from "vitest";

export const TOKEN = "first-token-of-the-test";

/**
 * A server on loopback that notes each request. `intercept(request, response)` sees it first, and
 * returns true if it has dealt with it.
 */
export async function startFront(handler, tls) {
  const front = { requests: [], intercept: undefined };
  async function serve(request, response) {
    front.requests.push(`${request.method} ${decodeURIComponent(request.url)}`);
    if (!(await front.intercept?.(request, response))) handler(request, response);
  }
  const server = tls ? createSecureServer(tls, serve) : createServer(serve);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(front, {
    origin: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  });
}

/** One service for a test file, emptied before each test. */
export function serviceForFile({ path, handler, state, reset }) {
  let front;
  const service = Object.assign(state, {
    /** Lets `action` deal with the next requests that match, such as /^POST/. */
    on(pattern, action, times = 1) {
      const earlier = front.intercept;
      let left = times;
      front.intercept = async (request, response) => {
        const line = `${request.method} ${decodeURIComponent(request.url)}`;
        if (await earlier?.(request, response)) return true;
        return pattern.test(line) && left-- > 0 && (await action(response, request)) === true;
      };
    },
    sent: (pattern = /./) => front.requests.filter((line) => pattern.test(line)),
    forgetRequests: () => front.requests.splice(0),
    named: (name) =>
      [...state.users.values(), ...state.groups.values()].find(
        ({ userName, displayName }) => (userName ?? displayName) === name,
      ),
  });
  beforeAll(async () => {
    front = await startFront(handler);
    service.url = front.origin + path;
  });
  beforeEach(() => {
    Object.assign(front, { requests: [], intercept: undefined });
    service.token = TOKEN;
    state.users.clear();
    state.groups.clear();
    reset?.();
  });
  afterAll(() => front.close());
  return service;
}

export function reply(response, status, body, headers) {
  response.writeHead(status, { "content-type": "application/scim+json", ...headers });
  response.end(body && JSON.stringify(body));
  return true;
}

export const answering = (status, body, headers) => (response) =>
  reply(response, status, body, headers);

/** The request takes effect, and its connection drops in place of the answer. */
export function losingTheAnswer(response) {
  response.end = () => response.destroy();
}

/** The request never arrives. */
export function hangingUp(response) {
  response.destroy();
  return true;
}
