import type { Topology } from "../config/topology.ts";
import type { Home } from "../store/home.ts";

/** A topology and its state: what every operation works on. */
export interface Site {
  readonly topology: Topology;
  readonly home: Home;
  /** Under `serve`: the file has since been edited, and cannot be loaded. */
  readonly hasRefusedEdit?: boolean;
}
