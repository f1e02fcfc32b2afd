export const REGION = "us-east-1";
const ACCOUNT = "000000000000";
const URL_SUFFIX = "example.test";
const PSEUDO_PARAMETERS = {
  "AWS::AccountId": ACCOUNT,
  "AWS::Partition": "aws",
  "AWS::Region": REGION,
  "AWS::StackName": "Rejoin",
  "AWS::URLSuffix": URL_SUFFIX,
};

/** What the URL of each of the template's queues starts with. */
export const SQS_ORIGIN = `https://sqs.${REGION}.${URL_SUFFIX}`;

const ARNS = {
  "AWS::DynamoDB::Table": (id) => arnOf("dynamodb", `table/${id}`),
  "AWS::IAM::Role": (id) => `arn:aws:iam::${ACCOUNT}:role/${id}`,
  "AWS::KMS::Key": (id) => arnOf("kms", `key/${id}`),
  "AWS::Lambda::Function": (id) => arnOf("lambda", `function:${id}`),
  "AWS::Logs::LogGroup": (id) => arnOf("logs", `log-group:${id}:*`),
  "AWS::SecretsManager::Secret": (id) => arnOf("secretsmanager", `secret:${id}-AbCdEf`),
  "AWS::SNS::Topic": (id) => arnOf("sns", id),
  "AWS::SQS::Queue": (id, { QueueName = id }) => arnOf("sqs", QueueName),
  "AWS::StepFunctions::StateMachine": (id) => arnOf("states", `stateMachine:${id}`),
};

/** For most types, `Ref` gives a name. */
const REFERRED_TO_BY_ARN = [
  "AWS::SecretsManager::Secret",
  "AWS::SNS::Topic",
  "AWS::StepFunctions::StateMachine",
];

export function arnOf(service, resource) {
  return `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
}

/** The resources of one type, as if deployed under their logical ids. */
export function resourcesOf(template, type) {
  return Object.entries(template.Resources)
    .filter(([, { Type }]) => Type === type)
    .map(([id, resource]) => ({
      id,
      arn: ARNS[type]?.(id, resource.Properties ?? {}),
      ...resource,
      Properties: resolve(template, resource.Properties),
    }));
}

export function definitionOf(template) {
  const [machine] = resourcesOf(template, "AWS::StepFunctions::StateMachine");
  return JSON.parse(machine.Properties.DefinitionString);
}

/** A part of the template, with what CloudFormation would fill in. */
export function resolve(template, value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => resolve(template, item));
  if (value.Ref) return referenceTo(template, value.Ref);
  if (value["Fn::GetAtt"]) return attributeOf(template, ...value["Fn::GetAtt"]);
  if (value["Fn::Sub"]) {
    return value["Fn::Sub"].replace(/\$\{(.*?)\}/g, (_, id) => referenceTo(template, id));
  }
  if (value["Fn::Join"]) {
    const [separator, parts] = value["Fn::Join"];
    return resolve(template, parts).join(separator);
  }
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, resolve(template, inner)]),
  );
}

function referenceTo(template, id) {
  const isArn = REFERRED_TO_BY_ARN.includes(template.Resources[id]?.Type);
  return isArn ? attributeOf(template, id, "Arn") : (PSEUDO_PARAMETERS[id] ?? id);
}

function attributeOf(template, id, attribute) {
  const { Type, Properties = {} } = template.Resources[id];
  if (attribute === "Arn" && ARNS[Type]) return ARNS[Type](id, Properties);
  return resolve(template, Properties[attribute]) ?? `${id}.${attribute}`;
}
