import type { Faults } from "../faults.ts";
import { nameFault } from "../names.ts";
import type { FlowOptions } from "../schema/values.ts";
import type { Way } from "../stated/direction.ts";
import type { StatedFlow } from "../stated/flows.ts";
import { connectorMentions } from "../stated/mentions.ts";
import { isSetOnce, type StatedSpace } from "../stated/space.ts";
import { checkNumbering } from "./numbering.ts";

const ONLY_FOR: Readonly<Record<Way, readonly (keyof FlowOptions)[]>> = {
  import: ["empty"],
  export: ["unique", "maxLength", "uniqueIn", "merge", "keepUnmanaged", "flatten"],
};

/** Checks the names and options of a space's joins, imports and exports. */
export function checkFlows(space: StatedSpace, faults: Faults): void {
  for (const { spelling, path } of connectorMentions(space)) {
    const fault = nameFault(spelling);
    if (fault) faults.ofValue(path, fault);
  }
  for (const { keys, path } of space.join) {
    if (keys.length > 0) continue;
    faults.at(path, 'this join rule is empty; write "metaverse attribute: connector attribute"');
  }
  for (const flow of space.inbound.flows) refuseOptionsOf("export", flow, faults);
  for (const flow of space.outbound.flows) {
    refuseOptionsOf("import", flow, faults);
    checkNumbering(flow, space, faults);
    if (flow.options.merge && isSetOnce(flow, space)) {
      const fault = `"${flow.target.spelling}" is set only once, so there is nothing to merge`;
      faults.ofValue(flow.pathOf("merge"), `${fault}; remove "merge"`);
    }
  }
}

function refuseOptionsOf(way: Way, { options, pathOf }: StatedFlow, faults: Faults): void {
  for (const option of ONLY_FOR[way]) {
    if (options[option])
      faults.ofValue(pathOf(option), `"${option}" is only for ${way}s; remove it`);
  }
}
