import { createMiddleware } from "hono/factory";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";

const SELF = ["'self'"];
const NONE = ["'none'"];

/** Whatever a directory's text holds, a browser runs and loads only the console's own files. */
export const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: [...SELF, "data:"],
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
  xFrameOptions: "DENY",
  // Without includeSubDomains, since other hosts are not ours to speak for.
  strictTransportSecurity: "max-age=15552000",
});

export const neverCached = createMiddleware(async (context, next) => {
  await next();
  context.header("Cache-Control", "no-store");
});

/** A foreign `Host` is how a page on another site reaches loopback, by pointing its name here. */
export function onlyAt(origins: readonly string[]) {
  const hosts = origins.map((origin) => new URL(origin).host);
  return createMiddleware(async ({ req }, next) => {
    const host = req.header("host") ?? new URL(req.url).host;
    if (!hosts.includes(host.toLowerCase())) {
      throw new HTTPException(403, { message: "The console does not answer under this Host." });
    }
    const origin = req.header("origin");
    if (origin !== undefined && !origins.includes(origin)) throw fromElsewhere();
    await next();
  });
}

/** For the API. A link, an image or a script tag sends no `Origin`, and a form cannot send JSON. */
export const onlyFromTheApp = createMiddleware(async ({ req }, next) => {
  if (req.header("sec-fetch-site")?.endsWith("-site")) throw fromElsewhere();
  const isJson = /^application\/json\s*(;|$)/i.test(req.header("content-type") ?? "");
  if (req.method === "POST" && !isJson) {
    throw new HTTPException(415, { message: "Send a JSON body, as application/json." });
  }
  await next();
});

function fromElsewhere(): HTTPException {
  return new HTTPException(403, { message: "The console takes no requests from other sites." });
}
