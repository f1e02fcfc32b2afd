import { GetCallerIdentityCommand, STSClient } from "@aws-sdk/client-sts";
import * as z from "zod";
import { CLIENT_SETTINGS } from "../../connectors/aws/client-settings.ts";
import { explain } from "../../connectors/aws/failure.ts";
import { RejoinError } from "../../model/errors.ts";

/** Whose AWS credentials these are. The call needs no right. */
export async function callerArn(): Promise<string> {
  const client = new STSClient(CLIENT_SETTINGS);
  try {
    const { Arn } = await client.send(new GetCallerIdentityCommand());
    return z.string().parse(Arn);
  } catch (cause) {
    const reason = explain(cause, "sts:GetCallerIdentity");
    throw new RejoinError(`Cannot tell who you are in AWS. ${reason}`, { cause });
  } finally {
    client.destroy();
  }
}
