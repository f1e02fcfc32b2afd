import * as z from "zod";
import { isWebhookUrl, parseSecretReference } from "../addresses.ts";
import { secret } from "./connector.ts";

const TOPIC_ARN = /^arn:aws[\w-]*:sns:[a-z0-9-]+:\d{12}:[\w-]{1,256}$/;

export const webhook = secret.refine(
  (typed) => parseSecretReference(typed) !== undefined || isWebhookUrl(typed),
  "use an https:// URL with no login in it, or name a secret that holds one",
);

export const announce = z
  .strictObject({
    webhook: webhook
      .optional()
      .describe("The URL to post to: from the environment, secretsmanager:// or ssm://"),
    sns: z
      .string()
      .regex(TOPIC_ARN, "use the ARN of a standard topic, such as arn:aws:sns:REGION:ACCOUNT:NAME")
      .optional()
      .describe("The ARN of the topic to publish to"),
    summaries: z.boolean().default(false).describe("Adds each item's summary, which names people"),
  })
  .refine(
    ({ webhook, sns }) => (webhook === undefined) !== (sns === undefined),
    'give either "webhook" or "sns"',
  )
  .describe("Where new items that wait for a person are announced");

export type AnnounceSettings = z.infer<typeof announce>;
