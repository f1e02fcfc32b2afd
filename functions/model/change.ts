import { type Attributes, NO_VALUES, type Value } from "./values.ts";

/** An object as its system shows it. */
export interface Entry {
  readonly anchor: string;
  /** Only in systems that name objects by DN. */
  readonly dn?: string;
  /** Differs after any change to it. Given only where sweeps must look for such changes. */
  readonly stamp?: string;
  /** When it last changed, in milliseconds. Given for `timed` spaces, where the system can tell. */
  readonly changedAt?: number;
  readonly attributes: Attributes;
}

/** Values that an object has all of, compared as its system compares them. */
export type Probe = Readonly<Record<string, Value>>;

export interface Sighting extends Entry {
  /**
   * `unread`: the next read will show it. `outside`: it is of this type, and no read will show it.
   * `other`: it is some other kind of object, which only matters as the holder of a value.
   */
  readonly standing: "unread" | "outside" | "other";
}

/** A change to single values of an attribute, which leaves its other values alone. */
export interface Edit {
  readonly add: readonly Value[];
  /** Spelled as the system has them. */
  readonly remove: readonly Value[];
  /** As far as we know it has no value before, or after. A group may need a placeholder then. */
  readonly wasEmpty: boolean;
  readonly becomesEmpty: boolean;
}

export type Edits = Readonly<Record<string, Edit>>;

/** One write to a connected system. Each is a single operation there, so it happens whole or not at all. */
export type Change =
  | { readonly type: "add"; readonly dn?: string; readonly set: Attributes }
  /** Replaces each attribute in `set`; an empty list removes it. */
  | {
      readonly type: "modify";
      readonly anchor: string;
      readonly dn?: string;
      readonly set: Attributes;
      /** For other attributes. To add a value that is there, or remove one that is not, is no error. */
      readonly edits?: Edits;
    }
  /** Moves the object; the values of the old RDN give way to those of the new one. */
  | {
      readonly type: "rename";
      readonly anchor: string;
      readonly dn: string;
      readonly newDn: string;
    }
  | { readonly type: "delete"; readonly anchor: string; readonly dn?: string };

export type Outcome =
  | {
      readonly status: "done";
      /** The object's anchor from now on. */
      readonly anchor: string;
      /** Attributes that the system now holds in another spelling than the one sent. */
      readonly respelled?: Attributes;
      /** A list did not hold what its edit took it to, so our copy of it is out of date. */
      readonly misjudged?: true;
    }
  /** The system said no, and nothing changed. */
  | {
      readonly status: "refused";
      readonly message: string;
      /** The name belongs to an object that reads of this connector will never show. */
      readonly nameTakenOutOfScope?: true;
    }
  /** No answer came, or the change was never sent: it may or may not have happened. */
  | {
      readonly status: "unknown";
      readonly message: string;
      /** It was not sent for lack of time, and nothing is wrong. */
      readonly postponed?: true;
    };

export function edited(values = NO_VALUES, { add, remove }: Edit): Value[] {
  const result = new Set(values);
  for (const value of remove) result.delete(value);
  for (const value of add) result.add(value);
  return [...result];
}
