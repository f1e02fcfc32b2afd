import { characterMethods } from "./characters.ts";
import { dateMethods } from "./dates.ts";
import { dnMethods } from "./dn-parts.ts";
import { letterMethods } from "./letters.ts";
import { listMethods } from "./lists.ts";
import type { Method } from "./method.ts";
import { patternMethods } from "./patterns.ts";

/** All that we add to CEL's methods, or put in their place. */
export const METHODS: ReadonlyMap<string, Method> = new Map(
  [characterMethods, letterMethods, patternMethods, dateMethods, listMethods, dnMethods].flatMap(
    (methods) => Object.entries(methods),
  ),
);
