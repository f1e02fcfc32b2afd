import { Aws } from "aws-cdk-lib";
import type { IGrantable } from "aws-cdk-lib/aws-iam";
import {
  parseS3Path,
  parseSecretReference,
  type S3Address,
  type SecretReference,
} from "../functions/config/addresses.ts";
import { accessOf, type Setting } from "../functions/config/kinds/access.ts";
import type { AnnounceSettings } from "../functions/config/schema/announce.ts";
import type { ConnectorPlan } from "../functions/config/topology.ts";
import { allow } from "./allow.ts";

/** The files, certificates, secrets and key that it takes to open a connector. */
export function grantConnect(grantee: IGrantable, { settings, secretKey }: ConnectorPlan): void {
  const { dataFiles, caFiles, secrets } = accessOf(settings);
  for (const object of objectsAmong([...dataFiles, ...caFiles])) {
    allow(grantee, ["s3:GetObject"], [objectArn(object)]);
    // Without this, S3 answers "denied" for a key that is only missing.
    allow(grantee, ["s3:ListBucket"], [bucketArn(object)]);
  }
  for (const stated of [...secrets.map(({ value }) => value), secretKey]) {
    const secret = stated && parseSecretReference(stated);
    if (secret) grantSecret(grantee, secret);
  }
}

export function grantWrite(grantee: IGrantable, plan: ConnectorPlan): void {
  grantConnect(grantee, plan);
  for (const object of objectsAmong(accessOf(plan.settings).dataFiles)) {
    allow(grantee, ["s3:PutObject", "s3:AbortMultipartUpload"], [objectArn(object)]);
  }
}

export function grantAnnounce(grantee: IGrantable, { sns, webhook }: AnnounceSettings): void {
  if (sns) allow(grantee, ["sns:Publish"], [sns]);
  const secret = webhook && parseSecretReference(webhook);
  if (secret) grantSecret(grantee, secret);
}

export function grantSecret(grantee: IGrantable, { service, id }: SecretReference): void {
  const isArn = id.startsWith("arn:");
  const here = `arn:${Aws.PARTITION}:${service}:${Aws.REGION}:${Aws.ACCOUNT_ID}`;
  if (service === "ssm") {
    allow(
      grantee,
      ["ssm:GetParameter"],
      [isArn ? id : `${here}:parameter/${id.replace(/^\//, "")}`],
    );
    return;
  }
  // A secret's ARN ends in six random characters, which one that is typed may or may not have.
  const arns = isArn ? [id, `${id}-??????`] : [`${here}:secret:${id}-??????`];
  allow(grantee, ["secretsmanager:GetSecretValue"], arns);
}

function objectsAmong(files: readonly Setting[]): S3Address[] {
  return files.flatMap(({ value }) => parseS3Path(value) ?? []);
}

function bucketArn({ bucket }: S3Address): string {
  return `arn:${Aws.PARTITION}:s3:::${bucket}`;
}

/** A policy would read `*`, `?` and `$` in a key as a pattern. */
function objectArn(object: S3Address): string {
  return `${bucketArn(object)}/${object.key.replace(/[*?$]/g, (sign) => `\${${sign}}`)}`;
}
