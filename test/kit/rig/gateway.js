import { once } from "node:events";
import { Agent, createServer, request } from "node:http";
import { finished } from "node:stream/promises";
import { callOf, jsonAnswer, refusal } from "./calls.js";
import { checkCall } from "./limits.js";
import { REGION } from "./template.js";

const HOST = "127.0.0.1";

/**
 * The one endpoint that the functions know. It tells them apart by their access keys, refuses what
 * AWS would refuse and tells `breach`, and has `serve(call)` answer the rest.
 */
export async function startGateway({ serve, breach }) {
  const callers = new Map();

  async function answer(incoming, body) {
    const call = callOf(incoming, body);
    call.caller = callers.get(call.accessKey);
    try {
      checkRights(call);
      checkCall(call);
    } catch (error) {
      breach(error);
      return refusal(call, "RefusedByTheRig", error.message);
    }
    return serve(call);
  }

  const server = createServer(async (incoming, outgoing) => {
    // A function that is killed leaves its requests unfinished.
    const received = await bodyOf(incoming).catch(() => undefined);
    if (!received) return;
    const { status, headers, body } = await answer(incoming, received).catch((error) => {
      breach(error);
      return jsonAnswer({ __type: "RigFailed", message: error.message }, 400);
    });
    outgoing.writeHead(status, headers).end(body);
  });
  // Closing an idle connection would race with its next request.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, HOST), "listening");
  const url = `http://${HOST}:${server.address().port}`;

  return {
    /** Gives the environment under which calls come from `caller`, which has `name` and `allows`. */
    admit(caller) {
      const accessKey = `dummy-${callers.size}`;
      callers.set(accessKey, caller);
      return {
        AWS_ENDPOINT_URL: url,
        AWS_REGION: REGION,
        AWS_ACCESS_KEY_ID: accessKey,
        AWS_SECRET_ACCESS_KEY: "dummy",
        AWS_EC2_METADATA_DISABLED: "true",
      };
    },
    async stop() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

/** The settings of an SDK client in this process, from what `admit` gave. */
export function clientConfigOf(env) {
  const credentials = {
    accessKeyId: env.AWS_ACCESS_KEY_ID,
    secretAccessKey: env.AWS_SECRET_ACCESS_KEY,
  };
  return { endpoint: env.AWS_ENDPOINT_URL, region: env.AWS_REGION, credentials };
}

function checkRights({ caller, action, resources }) {
  const forbidden = resources.find((resource) => !caller.allows(action, resource));
  if (forbidden) throw new Error(`${caller.name} may not ${action} on ${forbidden}`);
}

/** Node's own `buffer()` goes through a Blob, which costs as much as the rest of a small request. */
async function bodyOf(message) {
  const chunks = [];
  await finished(message.on("data", (chunk) => chunks.push(chunk)));
  return Buffer.concat(chunks);
}

const agent = new Agent({ keepAlive: true, timeout: 2000 });

/** Passes a call on to a stand-in, with its input as it now is. */
export async function relay({ service, input, http }, endpoint) {
  const { host: _gateway, expect: _continue, ...headers } = http.headers;
  const body = service === "s3" ? http.body : JSON.stringify(input);
  if (service !== "s3") headers["content-length"] = Buffer.byteLength(body);
  const sent = request(endpoint + http.url, { method: http.method, headers, agent }).end(body);
  const [response] = await once(sent, "response");
  const { connection: _, "keep-alive": _timeout, ...kept } = response.headers;
  return { status: response.statusCode, headers: kept, body: await bodyOf(response) };
}
