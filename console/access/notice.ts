import type { Context } from "hono";
import { html } from "hono/html";
import type { ContentfulStatusCode } from "hono/utils/http-status";

export const NOTICE_STYLE_PATH = "/notice.css";

export const NOTICE_STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { display: grid; place-items: center; min-height: 90vh; margin: 0 1rem; }
main { max-width: 30rem; padding: 2rem; border: 1px solid #8885; border-radius: 12px; }
h1 { margin: 0; font-size: 1.375rem; }
p { margin: 0.75rem 0 0; overflow-wrap: anywhere; }
`;

export interface Notice {
  readonly title: string;
  readonly text: string;
  readonly link?: { readonly href: string; readonly label: string };
}

/** A page for someone who is not let in. It needs nothing of the app. */
export function notice(
  context: Context,
  status: ContentfulStatusCode,
  { title, text, link }: Notice,
): Response | Promise<Response> {
  const page = html`<!doctype html>
<html lang="en">
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Rejoin</title>
  <link rel="icon" href="data:,">
  <link rel="stylesheet" href="${NOTICE_STYLE_PATH}">
  <main>
    <h1>${title}</h1>
    <p>${text}</p>
    ${link && html`<p><a href="${link.href}">${link.label}</a></p>`}
  </main>
</html>`;
  return context.html(page, status);
}
