import { formatRdn, isWithin, parseDn, splitDn } from "../../model/dn.ts";
import { type Methods, TEXT, TEXT_TO_TEXT } from "./method.ts";

export const dnMethods: Methods = {
  dnValue: { ...TEXT_TO_TEXT, run: (dn: string) => parseDn(dn)[0]?.[0]?.value ?? "" },
  dnParent: { ...TEXT_TO_TEXT, run: (dn: string) => dn && splitDn(dn).parent },
  dnValues: { on: "string", takes: [TEXT], gives: "list<string>", run: dnValues },
  dnEscape: { ...TEXT_TO_TEXT, run: dnEscape },
  isWithin: { on: "string", takes: [{ ...TEXT, check: parseDn }], gives: "bool", run: liesWithin },
};

function dnValues(dn: string, wanted: string): string[] {
  const name = wanted.toLowerCase();
  return parseDn(dn)
    .flat()
    .flatMap(({ attribute, value }) => (attribute.toLowerCase() === name ? [value] : []));
}

function dnEscape(value: string): string {
  return formatRdn([{ attribute: "", value }]).slice("=".length);
}

/** An empty base is an absent attribute here, and must not let everyone in as the root would. */
function liesWithin(dn: string, base: string): boolean {
  return base.trim() !== "" && isWithin(dn, base);
}
