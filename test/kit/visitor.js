/** As much of a browser as sign-in takes. Like one, it sends a host's cookies to all of its ports. */
export class Visitor {
  /** By name: `{ value, path, host }`. None expires here, so that the server has to see to it. */
  cookies = new Map();
  #send;

  constructor(send = fetch) {
    this.#send = send;
  }

  /** One request. */
  async request(address, { headers, ...init } = {}) {
    const { href, hostname, pathname } = new URL(address);
    const cookie = [...this.cookies]
      .filter(([, { host, path }]) => host === hostname && pathname.startsWith(path))
      .map(([name, { value }]) => `${name}=${value}`)
      .join("; ");
    const response = await this.#send(href, {
      redirect: "manual",
      headers: { accept: "text/html", cookie, ...headers },
      ...init,
    });
    for (const line of response.headers.getSetCookie()) this.#keep(line, hostname);
    return response;
  }

  /** Follows redirects, and gives where they end. It stops short of an address that holds `before`. */
  async open(address, { before } = {}) {
    if (before && new URL(address).pathname.includes(before)) return { address };
    const response = await this.request(address);
    const next = response.headers.get("location");
    if (next) return this.open(new URL(next, address).href, { before });
    return { address, status: response.status, text: await response.text() };
  }

  post(address, body = {}, headers = {}) {
    return this.request(address, {
      method: "POST",
      body: JSON.stringify(body),
      headers: { "content-type": "application/json", origin: new URL(address).origin, ...headers },
    });
  }

  /** Another browser, with the cookies that this one has now. */
  copy() {
    return Object.assign(new Visitor(this.#send), { cookies: structuredClone(this.cookies) });
  }

  #keep(line, host) {
    const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
    const path = /; path=([^;]+)/i.exec(line)?.[1] ?? "/";
    if (value === "") this.cookies.delete(name);
    else this.cookies.set(name, { value, path, host });
  }
}
