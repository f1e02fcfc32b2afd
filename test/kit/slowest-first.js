import { BaseSequencer } from "vitest/node";

/** Each takes many times what its size suggests, which is all that vitest knows on a new machine. */
const SLOW =
  /\/(samba|ds389|simulation|crashes|mirror|migration|openldap-(changes|replication))\.test/;

/** Starts slow files first, so that the run does not end with one core waiting for another. */
export class SlowestFirst extends BaseSequencer {
  async sort(files) {
    const sorted = await super.sort(files);
    const projects = sorted.map(({ project }) => project.name);
    // A worker is kept only for a next file of the same project, so each project stays together.
    const rankOf = ({ project, moduleId }) =>
      2 * projects.indexOf(project.name) + (SLOW.test(moduleId) ? 0 : 1);
    return sorted.toSorted((one, other) => rankOf(one) - rankOf(other));
  }
}
