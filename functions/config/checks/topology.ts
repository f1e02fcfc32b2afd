import type { Metaverse } from "../compile/metaverse.ts";
import type { Faults } from "../faults.ts";
import type { StatedTopology } from "../stated/topology.ts";
import { checkAccountKinds } from "./account-kinds.ts";
import { checkGroupings } from "./computed.ts";
import { checkConnectors } from "./connectors.ts";
import { checkFlows } from "./flows.ts";
import { checkLifecycle } from "./lifecycle.ts";
import { checkMirrors } from "./mirrors.ts";
import { checkOwnership } from "./ownership.ts";
import { checkPeriods } from "./periods.ts";
import { checkPlacement } from "./placement.ts";
import { checkReach } from "./reach.ts";
import { checkReferences } from "./references.ts";
import { checkRules } from "./rules.ts";
import { checkScim } from "./scim.ts";
import { checkSecretKey, checkSecrets } from "./secrets.ts";
import { checkTypes } from "./types.ts";

/** Reports all that the schema cannot: whatever takes two places in the file to see. */
export function checkTopology(
  stated: StatedTopology,
  metaverse: Metaverse,
  folder: string,
  faults: Faults,
): void {
  checkConnectors(stated, folder, faults);
  checkScim(stated, faults);
  checkTypes(stated, metaverse, faults);
  checkGroupings(stated, metaverse, faults);
  checkSecretKey(stated, faults);
  for (const type of stated.types) {
    checkAccountKinds(type, faults);
    checkOwnership(type, faults);
    checkMirrors(type, faults);
    checkSecrets(type, faults);
    checkReach(type, faults);
    checkReferences(type, metaverse, faults);
  }
  for (const space of stated.spaces) {
    checkLifecycle(space, faults);
    checkPlacement(space, faults);
    checkFlows(space, faults);
    checkRules(space, faults);
    checkPeriods(space, faults);
  }
}
