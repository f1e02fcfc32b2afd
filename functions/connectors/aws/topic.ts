import { PublishCommand, SNSClient } from "@aws-sdk/client-sns";
import { RejoinError } from "../../model/errors.ts";
import { CLIENT_SETTINGS } from "./client-settings.ts";
import { explain } from "./failure.ts";

export async function publishTo(topicArn: string, message: string): Promise<void> {
  // Only its own region answers for a topic.
  const client = new SNSClient({ ...CLIENT_SETTINGS, region: topicArn.split(":")[3] });
  const subject = "Rejoin needs a person";
  try {
    await client.send(
      new PublishCommand({ TopicArn: topicArn, Subject: subject, Message: message }),
    );
  } catch (cause) {
    throw new RejoinError(`Cannot publish to ${topicArn}. ${explain(cause, "sns:Publish")}`, {
      cause,
    });
  } finally {
    client.destroy();
  }
}
