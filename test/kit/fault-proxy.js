import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A TCP proxy to one of our loopback servers, which can cut off or silence what that answers. */
export async function startFaultProxy(serverUrl) {
  const { protocol, port } = new URL(serverUrl);
  const sockets = new Set();
  const sent = [];
  let fault;
  let cue;

  const proxy = createServer((client) => {
    const server = connect(Number(port), "127.0.0.1");
    for (const socket of [client, server]) {
      sockets.add(socket.setNoDelay());
      socket.on("error", () => {});
    }
    client.on("data", record).pipe(server);
    client.on("close", () => server.destroy());
    server.on("close", () => client.end());
    server.on("data", (chunk) => relay(chunk, client));
  });

  function record(chunk) {
    sent.push(chunk);
    if (cue?.pattern.test(chunk.toString("latin1"))) cue.act();
  }

  function relay(chunk, client) {
    const passed = chunk.subarray(0, fault?.bytesLeft);
    if (client.writable) client.write(passed);
    if (!fault) return;
    fault.bytesLeft -= passed.length;
    if (fault.bytesLeft === 0 && fault.kind === "drop") client.end();
  }

  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return {
    url: `${protocol}//127.0.0.1:${proxy.address().port}`,
    /** All that clients have sent. */
    sent: () => Buffer.concat(sent),
    dropAfter(bytes) {
      fault = { kind: "drop", bytesLeft: bytes };
    },
    /** The server gets the request that matches this pattern, and its answer is lost. */
    dropOnceSent(pattern) {
      this.onSending(pattern, () => this.dropAfter(0));
    },
    /** Acts just before the server gets each request that matches this pattern. */
    onSending(pattern, act) {
      cue = { pattern, act };
    },
    hangAfter(bytes) {
      fault = { kind: "hang", bytesLeft: bytes };
    },
    heal() {
      fault = undefined;
      cue = undefined;
    },
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(proxy.close(), "close");
    },
  };
}
