import type { Place } from "../../api/types.ts";
import { createStore, useStore } from "./store.ts";

/** `#/section/id?query` */
export interface Route {
  readonly section: string;
  readonly id?: string;
  readonly query: Readonly<Record<string, string | undefined>>;
}

type Query = Readonly<Record<string, string | number | boolean | undefined>>;

const hash = createStore(location.hash);
addEventListener("hashchange", () => hash.set(location.hash));

export function useRoute(): Route {
  return routeIn(useStore(hash));
}

export function currentQuery(): Route["query"] {
  return routeIn(location.hash).query;
}

export function hrefOf(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value ? [[name, `${value}`]] : [],
  );
  return given.length > 0 ? `#/${path}?${new URLSearchParams(given)}` : `#/${path}`;
}

export function hrefOfPlace(place: Place): string {
  if ("identity" in place) return hrefOf(`identities/${place.identity}`);
  return hrefOf("object", { space: place.space, anchor: place.anchor });
}

/** This page, with another query. */
export function hrefWith(changes: Query): string {
  const { section, id, query } = routeIn(location.hash);
  return hrefOf(id ? `${section}/${id}` : section, { ...query, ...changes });
}

export function go(href: string): void {
  location.hash = href;
}

/** Changes a filter. The back button then leaves the page, and comes back to it as it was. */
export function refine(changes: Query): void {
  history.replaceState(null, "", hrefWith(changes));
  hash.set(location.hash);
}

function routeIn(text: string): Route {
  const [, section = "", id, search] = /^#\/([^/?]*)(?:\/([^?]+))?(?:\?(.*))?/.exec(text) ?? [];
  return { section, id, query: Object.fromEntries(new URLSearchParams(search)) };
}
