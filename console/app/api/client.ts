import type { Actions, Reads } from "../../api/types.ts";

type Params<Path extends string> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Record<Name, string> & Params<Rest>
  : Path extends `${string}:${infer Name}`
    ? Record<Name, string>
    : object;

/** The parameters in a route's path, together with its query. */
export type Input<Path extends keyof Reads> = Params<Path> &
  (Reads[Path] extends { query: infer Query } ? Query : object);

/** The server has answered, and said no. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** What the path has no place for goes into the query. */
export function addressOf(path: string, input: object): string {
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  const rest = new URLSearchParams(given);
  const filled = path.replace(/:(\w+)/g, (_, name: string) => {
    const value = rest.get(name) ?? "";
    rest.delete(name);
    return encodeURIComponent(value);
  });
  return rest.size > 0 ? `api${filled}?${rest}` : `api${filled}`;
}

export function act<Path extends keyof Actions>(
  path: Path,
  params: Params<Path>,
  body: Actions[Path]["takes"],
): Promise<Actions[Path]["gives"]> {
  return post(addressOf(path, params), body);
}

export function post<Answer>(address: string, body: object): Promise<Answer> {
  return request(address, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
}

export async function request<Answer>(address: string, init: RequestInit): Promise<Answer> {
  const response = await fetch(address, init).catch(() => {
    throw new Error("The console’s server cannot be reached.");
  });
  if (response.ok) return response.json();
  // The server then sends the browser to sign in, or says to use the printed address.
  if (response.status === 401) location.reload();
  // A proxy's own error page is not JSON.
  const { error = `The server answered ${response.status}.` } = await response
    .json()
    .catch(() => ({}));
  throw new Refusal(response.status, error);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
