import { afterAll, beforeAll } from "vitest";
import { startAws } from "./aws.js";

/** For `describe.each`: each home's name, and a function that gives the `home` option of a site. */
export function bothHomes(connectors = ["hr", "directory"]) {
  let aws;
  beforeAll(async () => {
    aws = await startAws();
  });
  afterAll(() => aws.stop());
  return [
    ["the embedded store", async () => undefined],
    ["DynamoDB and SQS", async () => (await aws.createHome(connectors)).home],
  ];
}
