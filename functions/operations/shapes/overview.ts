import type { Report } from "../../model/run.ts";
import type { RunSummary } from "./runs.ts";

/** `unknown`: it has never been read. */
type Health = "ok" | "attention" | "failed" | "paused" | "unknown";

export interface Overview {
  readonly name: string;
  readonly status: Report["status"];
  /** How long the oldest work that is known and not done has waited. */
  readonly lagSeconds: number;
  readonly connectors: readonly ConnectorOverview[];
  /** Those who have departed are not counted. */
  readonly metaverse: readonly { readonly type: string; readonly identities: number }[];
  readonly pipelines: readonly Pipeline[];
  /** False after a run that was cut off, until another has ended and counted again. */
  readonly countsAreExact: boolean;
  /** The latest, which may be under way. */
  readonly lastRun?: RunSummary;
  /** When a verification last found no drift. */
  readonly inSyncAt?: string;
  /** The last verification, however it ended. */
  readonly verified?: {
    readonly at: string;
    readonly status: "in sync" | "drift" | "failed";
    readonly drifted: number;
  };
  /** The open items by kind, and their sum. */
  readonly inbox: Report["inbox"];
  readonly openItems: number;
  /** What needs a person, most urgent first. */
  readonly needs: readonly Need[];
  readonly series: Series;
  /** What starting a run of each mode does. */
  readonly runConsequences: Readonly<Record<"delta" | "full", string>>;
}

export interface ConnectorOverview {
  readonly name: string;
  readonly kind: string;
  readonly health: Health;
  readonly paused: boolean;
  /** Of pausing it or, if it is paused, of resuming it. */
  readonly consequence: string;
  readonly polledAt?: string;
  readonly error?: string;
  readonly objects: number;
  readonly spaces: readonly SpaceOverview[];
}

export interface SpaceOverview {
  /** `connector/objectType` */
  readonly id: string;
  readonly connector: string;
  readonly objectType: string;
  /** In the metaverse. */
  readonly type: string;
  readonly objects: number;
  readonly unlinked: number;
}

/** A space's way into the metaverse, or out of it. A space that only joins has an import. */
export interface Pipeline {
  /** Such as `hr/person:import`. */
  readonly id: string;
  readonly direction: "import" | "export";
  readonly space: string;
  readonly connector: string;
  readonly type: string;
  readonly health: Health;
  /** Why it is not `ok`. */
  readonly reason?: string;
  readonly lagSeconds: number;
  /** Pending tasks and, for an import, its connector's queued messages. */
  readonly queueDepth: number;
  /** Its open items in the inbox, as of the last run. */
  readonly openItems: number;
}

export interface Need {
  /** A kind of inbox item, a connector that fails, a run that did, drift, or a broken topology file. */
  readonly kind: keyof Report["inbox"] | "connector" | "run" | "drift" | "file";
  readonly summary: string;
  readonly count?: number;
  /** The connector's name, or the run's id. */
  readonly subject?: string;
}

export interface Series {
  readonly stepSeconds: number;
  /** Oldest first, with no gaps. */
  readonly points: readonly {
    readonly from: string;
    readonly imported: number;
    readonly exported: number;
    /** The longest of a run that changed something. Absent if none did. */
    readonly lagSeconds?: number;
  }[];
}
