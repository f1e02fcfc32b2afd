import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A webhook for one test, which keeps every delivery. A test may replace `answer`, which gives the status. */
export async function passwordHookForTest() {
  const hook = { deliveries: [], answer: () => 204 };
  const server = createServer(async (request, response) => {
    const delivery = await json(request);
    hook.deliveries.push(delivery);
    response.writeHead(await hook.answer(delivery)).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(hook, { url: `http://127.0.0.1:${server.address().port}/secret-path` });
}
