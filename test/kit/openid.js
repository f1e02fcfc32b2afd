import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";
import { vi } from "vitest";

export const CLIENT = { clientId: "rejoin", clientSecret: "a secret: for/tests+only" };

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const LIFETIMES = ["AccessToken", "Grant", "IdToken", "Interaction", "Session"];

/**
 * A real OpenID provider on loopback, which knows `people` by their logins. It has no form: it takes
 * whoever is `atKeyboard`, and with nobody there it refuses. Call `register` before the first sign-in.
 */
export async function startOpenId(people, configuration = {}) {
  // It warns at each start that it keeps its state in memory.
  vi.spyOn(console, "warn").mockImplementation(() => {});
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const openId = {
    issuer,
    atKeyboard: undefined,
    register: (...origins) => server.on("request", listenerFor(providerFor(origins))),
    stop: () => server.close().closeAllConnections(),
  };

  const providerFor = (origins) =>
    new Provider(issuer, {
      clients: [
        {
          client_id: CLIENT.clientId,
          client_secret: CLIENT.clientSecret,
          redirect_uris: origins.map((origin) => `${origin}/sign-in/callback`),
        },
      ],
      claims: { email: ["email", "email_verified"], profile: ["nickname", "groups", "teams"] },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      cookies: { keys: ["for tests only"] },
      jwks: { keys: [privateKey.export({ format: "jwk" })] },
      ttl: Object.fromEntries(LIFETIMES.map((kind) => [kind, 600])),
      ...configuration,
    });

  function listenerFor(provider) {
    const answer = provider.callback();
    return async (request, response) => {
      if (!request.url.startsWith("/interaction/")) return answer(request, response);
      const { params } = await provider.interactionDetails(request, response);
      await provider.interactionFinished(request, response, await outcome(provider, params));
    };
  }

  async function outcome(provider, { client_id: clientId, scope }) {
    const accountId = openId.atKeyboard;
    if (!accountId) return { error: "access_denied" };
    const grant = new provider.Grant({ accountId, clientId });
    grant.addOIDCScope(scope);
    return { login: { accountId }, consent: { grantId: await grant.save() } };
  }

  return openId;
}
