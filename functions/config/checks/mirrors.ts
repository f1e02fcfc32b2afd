import { PLACE } from "../../model/mirror.ts";
import type { Faults } from "../faults.ts";
import { importedMentions } from "../stated/mentions.ts";
import { nameOf } from "../stated/part.ts";
import type { StatedType } from "../stated/type.ts";

export function checkMirrors(type: StatedType, faults: Faults): void {
  const first = type.spaces.find(({ object }) => object.mirror);
  if (!first) return;
  for (const { object, path, connector } of type.spaces) {
    if (!object.mirror) {
      const fault = `"${first.connector}" mirrors ${type.name}, so "${connector}" must too`;
      faults.at(path, `${fault}; add "mirror: true" in a directory, or use another type`);
    } else if (object.view) {
      faults.at([...path, "view"], 'a mirror cannot be a view; keep one of "mirror" and "view"');
    } else if (typeof object.provision === "object") {
      faults.at(
        [...path, "provision"],
        'a mirror keeps the names of its entries; write "provision: true"',
      );
    }
  }
  const reserved: readonly string[] = Object.values(PLACE);
  for (const mention of [...type.declared, ...importedMentions(type)]) {
    if (!reserved.includes(nameOf(mention))) continue;
    faults.at(mention.path, `a mirror sets "${mention.spelling}" itself; use another name`);
  }
}
