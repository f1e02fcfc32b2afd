import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { freePort } from "../../test/kit/slapd.js";
import type { Lab } from "./lab.ts";

/** Gives a URL at which a loopback server seems far away. Only the round trip grows. */
export async function behindSlowLink(lab: Lab, url: string, roundTripMs: number): Promise<string> {
  function relay(from: Socket, to: Socket): void {
    // Timers of one length fire in the order in which they were set.
    const later = (action: () => void) => setTimeout(action, roundTripMs / 2);
    from.setNoDelay();
    from.on("data", (chunk) => later(() => to.write(chunk)));
    from.on("close", () => later(() => to.end()));
    from.on("error", () => to.destroy());
  }
  const { protocol, hostname, port: serverPort } = new URL(url);
  const proxy = createServer((client) => {
    const server = connect(Number(serverPort), hostname);
    relay(client, server);
    relay(server, client);
  });
  const port = await freePort();
  await once(proxy.listen(port, "127.0.0.1"), "listening");
  lab.atEnd(() => once(proxy.close(), "close"));
  return `${protocol}//127.0.0.1:${port}`;
}
