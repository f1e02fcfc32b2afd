// OpenLDAP numbers each change as time#count#server#step, so one server's CSNs sort as text.
// A context has the latest CSN of each server whose changes it holds.
import * as z from "zod";
import { secondOf, timeOf } from "./generalized-time.ts";

export const csn = z.string().regex(/^\d{14}\.\d{6}Z#[0-9a-f]{6}#[0-9a-f]{3}#[0-9a-f]{6}$/);

export function includes(context: readonly string[], change: string): boolean {
  return context.some((latest) => serverOf(latest) === serverOf(change) && latest >= change);
}

/** CSNs are searched for by tenths of a second. */
export const TICKS_PER_SECOND = 10;

export function tickOf(change: string): number {
  const tenth = /\.(\d)/.exec(change)?.[1] ?? 0;
  return (secondOf(change) ?? 0) * TICKS_PER_SECOND + Number(tenth);
}

export function firstCsnOf(tick: number): string {
  return `${timeAt(tick, "00000")}#000000#000#000000`;
}

export function lastCsnOf(tick: number): string {
  return `${timeAt(tick, "99999")}#ffffff#fff#ffffff`;
}

function timeAt(tick: number, digits: string): string {
  return timeOf(Math.floor(tick / TICKS_PER_SECOND), `${tick % TICKS_PER_SECOND}${digits}`);
}

export function cookieOf(context: readonly string[]): string {
  return `rid=000,csn=${context.join(";")}`;
}

export function contextIn(cookie: string | undefined): string[] | undefined {
  return /(?:^|,)csn=([^,]+)/.exec(cookie ?? "")?.[1]?.split(";");
}

/** The CSN of the delete that a cookie comes with. */
export function deleteIn(cookie: string | undefined): string | undefined {
  return /,delcsn=([^,]+)/.exec(cookie ?? "")?.[1];
}

function serverOf(change: string): string | undefined {
  return change.split("#")[2];
}
