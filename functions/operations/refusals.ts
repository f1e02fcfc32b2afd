import { RejoinError } from "../model/errors.ts";

// Refusals that a face may want to tell apart.

/** Only the command adds `usage` to the message, since the console has other controls. */
export class Misuse extends RejoinError {
  readonly usage: string;

  constructor(message: string, usage: string) {
    super(message);
    this.usage = usage;
  }
}

export class NotFound extends RejoinError {}

/** This person may not do that. */
export class Forbidden extends RejoinError {}

/** Things are no longer as the person saw them, or the same is under way already. */
export class Conflict extends RejoinError {}
