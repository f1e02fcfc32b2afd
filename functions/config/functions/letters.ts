import { remembered } from "../../model/remembered.ts";
import { fold, normalized } from "../../model/values.ts";
import { onDemand } from "../on-demand.ts";
import { type Method, type Methods, TEXT, TEXT_TO_TEXT } from "./method.ts";

const NOT_ASCII = /\P{ASCII}/u;
const NOT_IN_LOGIN = /[^a-z0-9._-]/g;
/** An apostrophe starts a word only after a single letter: O'Brien, but Women's. */
const INITIAL = /(?<![\p{L}\p{M}\p{N}]|\p{L}{2}['’])\p{L}/gu;
const UMLAUT = /[äöü]/gi;
const CAPITAL = /\p{Lu}/u;

const languageOf = remembered((locale) => {
  try {
    // Directories often hold de_DE for de-DE.
    return locale === "" ? "" : new Intl.Locale(locale.replaceAll("_", "-")).language;
  } catch (cause) {
    throw new Error(`"${locale}" is not a locale; use one such as "de" or "tr-TR"`, { cause });
  }
});

export const letterMethods: Methods = {
  fold: { ...TEXT_TO_TEXT, run: fold },
  lower: byLanguage(lower),
  upper: byLanguage(upper),
  title: byLanguage(title),
  ascii: byLanguage(ascii),
  login: byLanguage(login),
  samAccountName: byLanguage(samAccountName),
};

/** With no locale the language is empty, and never the host's. */
function byLanguage(convert: (text: string, language: string) => string): Method {
  const run = (text: string, locale = "") => convert(text, languageOf(locale));
  return { ...TEXT_TO_TEXT, optional: { ...TEXT, check: languageOf }, run };
}

function lower(text: string, language: string): string {
  return language ? text.toLocaleLowerCase(language) : text.toLowerCase();
}

function upper(text: string, language: string): string {
  return language ? text.toLocaleUpperCase(language) : text.toUpperCase();
}

function title(text: string, language: string): string {
  return lower(text, language).replace(INITIAL, (letter) => upper(letter, language));
}

function ascii(text: string, language: string): string {
  if (!NOT_ASCII.test(text)) return text;
  const composed = normalized(text);
  return onDemand("any-ascii").default(language === "de" ? withoutUmlauts(composed) : composed);
}

function login(text: string, language: string): string {
  return ascii(text, language).toLowerCase().replace(NOT_IN_LOGIN, "");
}

/** Active Directory takes 20 characters, and an address takes a full stop only between others. */
function samAccountName(text: string, language: string): string {
  const parts = login(text, language).split(".").filter(Boolean);
  return parts.join(".").slice(0, 20).replace(/\.$/, "");
}

function withoutUmlauts(text: string): string {
  return text.replace(UMLAUT, (umlaut, at: number) => {
    const neighbours = text.charAt(at - 1) + text.charAt(at + 1);
    const inCapitals = CAPITAL.test(umlaut) && CAPITAL.test(neighbours);
    return umlaut.normalize("NFD").charAt(0) + (inCapitals ? "E" : "e");
  });
}
