import { expect } from "vitest";
import { copies, fileSite } from "./file-site.js";

/** The rules of a target whose first column is its anchor. */
export const provisioning = (anchor, ...others) => ({
  anchor,
  provision: true,
  deprovision: "delete",
  join: [copies(anchor)],
  export: copies(anchor, ...others),
});

/** A file with the anchor `ID`. Without `content` it does not exist. */
export function flatSource({ multiValued, names = ["Name"], ...settings }, content) {
  const person = { anchor: "ID", project: true, import: copies(...names), multiValued };
  return fileSite({ ...settings, objects: { person } }, content);
}

export function flatTarget({ multiValued, ...settings }, content) {
  const person = { ...provisioning("ID", "Name"), multiValued };
  return fileSite({ ...settings, objects: { person } }, content);
}

/** The names by anchor, of a file with no rejects. */
export async function namesIn(site) {
  const { entries, rejects } = await site.read();
  expect(rejects).toEqual([]);
  return Object.fromEntries(entries.map(({ anchor, attributes }) => [anchor, attributes.name]));
}

export const add = (id, ...name) => ({ type: "add", set: { id: [id], name } });
export const modify = (anchor, ...name) => ({ type: "modify", anchor, set: { name } });
export const remove = (anchor) => ({ type: "delete", anchor });
export const refused = (message) => ({
  status: "refused",
  message: expect.stringMatching(message),
});
export const done = (anchor) => ({ status: "done", anchor });
export const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));
