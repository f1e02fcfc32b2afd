/** Stop: the command or the connector cannot go on. The message says what, where and what to do. */
export class RejoinError extends Error {
  override name = "RejoinError";
}

/** The system will go on refusing us until a person renews a secret, so this has its own alarm. */
export class CredentialsRejected extends RejoinError {}

/** This object failed and the others go on. The message may hold its values, so it is never logged. */
export class ObjectError extends Error {
  override name = "ObjectError";
}

/** For a result that is needed where no object can fail. The step that acts on it reports the fault. */
export function unlessFaulty<T>(evaluate: () => T): T | undefined {
  try {
    return evaluate();
  } catch (error) {
    if (error instanceof ObjectError) return undefined;
    throw error;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
