import { EventEmitter, once } from "node:events";
import { promisify } from "node:util";
import dynalite from "dynalite";

/**
 * Stands in for DynamoDB. Other processes reach it at `url`. This one may use `answer` instead, since
 * a story makes thousands of requests, and the socket costs more than what dynalite does with each.
 */
export async function startDynamoDb() {
  const server = dynalite({ createTableMs: 0 }).listen(0, "127.0.0.1");
  await once(server, "listening");

  /** The body is bytes, in a request as in its answer. */
  function answer({ headers, body }) {
    return new Promise((resolve) => {
      const request = Object.assign(new EventEmitter(), { method: "POST", url: "/", headers });
      server.emit("request", request, responseTo(resolve));
      request.emit("data", Buffer.concat([body]));
      request.emit("end");
    });
  }

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    answer,
    /** Takes an SDK client's signed requests straight to `answer`. */
    requestHandler: {
      async handle(request) {
        const { status, ...response } = await answer(request);
        return { response: { statusCode: status, ...response } };
      },
    },
    stop() {
      server.closeAllConnections();
      return promisify(server.close).call(server);
    },
  };
}

/** As much of a `ServerResponse` as dynalite uses. */
function responseTo(receive) {
  const headers = {};
  return {
    setHeader(name, value) {
      headers[name.toLowerCase()] = String(value);
    },
    end(body = "") {
      // Over a socket, timers and other requests get their turn before an answer arrives.
      setImmediate(receive, { status: this.statusCode, headers, body: Buffer.from(body) });
    },
  };
}
