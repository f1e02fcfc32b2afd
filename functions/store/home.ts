import type { Queue } from "./queue.ts";
import type { Table } from "./table.ts";

/** Where the state lives: on this machine, or in AWS. */
export interface Home {
  /** Takes values of any size. Only the holder of the lease may `write` one of over 100 KB. */
  readonly table: Table;
  /** The items as they are stored, with large values in chunks. A throwaway home has none. */
  readonly backEnd?: Table;
  queue(connector: string): Queue;
  /** Present where one process can see that another has died, which frees its lease at once. */
  readonly presence?: Presence;
  /** Present where the table can be read as it is at this instant, whatever is written later. */
  snapshot?(): { readonly table: Table; release(): void };
  /** What is done in it is only a rehearsal, of which nobody is told. */
  readonly isThrowaway?: true;
  close(): Promise<void>;
}

export interface Presence {
  readonly id: string;
  isAlive(id: string): boolean;
}
