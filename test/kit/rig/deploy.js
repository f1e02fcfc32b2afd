import { startAws } from "../aws.js";
import { withInput } from "./calls.js";
import { Executions } from "./executions.js";
import { relay, startGateway } from "./gateway.js";
import { hostFunction } from "./lambda.js";
import { Meter } from "./meter.js";
import { rightsOf } from "./rights.js";
import { createState } from "./state.js";
import { definitionOf, resourcesOf, SQS_ORIGIN } from "./template.js";

const ENDPOINTS = {
  sqs: "AWS_ENDPOINT_URL_SQS",
  s3: "AWS_ENDPOINT_URL_S3",
  secretsmanager: "AWS_ENDPOINT_URL_SECRETS_MANAGER",
  ssm: "AWS_ENDPOINT_URL_SSM",
};

/** Enough for shards to overlap, without a process for each. */
const CONCURRENCY = 2;

/**
 * Deploys a synthesized stack onto stand-ins. `variables` replace those of the template, and `node`
 * is the program that runs the bundles.
 */
export async function deploy(assembly, options = {}) {
  const stack = new Stack();
  await stack.open(assembly, options);
  return stack;
}

/** A function goes by the name of its handler's file. Whatever AWS would refuse fails the caller. */
class Stack {
  meter = new Meter();
  /** Each call passes through these, in order. */
  faults = [];
  /** How many instances of one function may run at once. */
  concurrency = CONCURRENCY;
  #gateway;
  #functions;
  #executions;
  #breaches;
  #logs;
  #sqsOrigin;
  /** Stands between the state machine and the functions. */
  #call;

  async open({ template, folderOf }, { variables, node = process.execPath }) {
    this.template = template;
    this.#gateway = await startGateway({
      serve: (call) => this.#serve(call),
      breach: this.#breach,
    });
    this.#functions = resourcesOf(template, "AWS::Lambda::Function").map((resource) => {
      const { Handler, Code, Environment, Role } = resource.Properties;
      const caller = { name: Handler.split(".")[0], allows: rightsOf(template, Role) };
      const host = hostFunction(resource, {
        ...caller,
        node,
        folder: folderOf(Code),
        env: { ...Environment.Variables, ...variables },
        admit: this.#gateway.admit,
        log: (text) => this.#logs.push(text),
        meter: () => this.meter,
        concurrency: () => this.concurrency,
      });
      return { ...caller, ...host, arn: resource.arn };
    });
    await this.reset();
  }

  /** Starts again with empty services and no faults. The functions stay warm. */
  async reset() {
    await this.aws?.stop();
    this.aws = await startAws();
    this.#sqsOrigin = await createState(this.template, this.aws.clientConfig);
    this.meter = new Meter();
    this.faults = [];
    this.concurrency = CONCURRENCY;
    this.#breaches = [];
    this.#logs = [];
    this.intercept(this.invoke);

    const [{ arn, Properties }] = resourcesOf(this.template, "AWS::StepFunctions::StateMachine");
    const machine = {
      arn,
      definition: definitionOf(this.template),
      functions: this.#functions.map(({ arn, name }) => [arn, (event) => this.#call(name, event)]),
      allows: rightsOf(this.template, Properties.RoleArn),
    };
    this.#executions = new Executions(machine, { meter: this.meter, breach: this.#breach });
  }

  invoke = (name, event, options) => this.#named(name).invoke(event, options);

  /** `call(name, event)` takes the place of `invoke` in each task from now on. */
  intercept(call) {
    this.#call = call;
  }

  /** Starts an execution for each input at once. Gives those, and all that they started. */
  execute(...inputs) {
    for (const input of inputs) this.#executions.start(input);
    return this.ended();
  }

  /** Each schedule, with its expression and the input that it gives its target. */
  get schedules() {
    return resourcesOf(this.template, "AWS::Scheduler::Schedule").map(({ Properties }) => ({
      ...Properties.Target,
      expression: Properties.ScheduleExpression,
      input: JSON.parse(Properties.Target.Input),
    }));
  }

  /** Fires these schedules at once, and gives the executions that follow. */
  async fire(...schedules) {
    await Promise.all(schedules.map((schedule) => this.#fire(schedule)));
    return this.ended();
  }

  async ended() {
    const executions = await this.#executions.ended();
    const breaches = new Set(this.#breaches.splice(0).map(({ message }) => message));
    if (breaches.size > 0) throw new Error(`AWS would refuse this:\n${[...breaches].join("\n")}`);
    return executions;
  }

  /** For code in this process: a function's environment, and with it that function's rights. */
  environmentOf(name) {
    const { env, allows } = this.#named(name);
    return { ...env, ...this.#gateway.admit({ name, allows }) };
  }

  /** All that the functions have logged, metrics included. */
  get logs() {
    return this.#logs.join("");
  }

  get payloads() {
    return this.#executions.payloads.join("\n");
  }

  async stop() {
    await Promise.all(this.#functions.map(({ stop }) => stop()));
    await Promise.all([this.#gateway.stop(), this.aws.stop()]);
  }

  async #fire({ Arn, RoleArn, input }) {
    const target = this.#functions.find(({ arn }) => arn === Arn);
    const action = target ? "lambda:InvokeFunction" : "states:StartExecution";
    if (!rightsOf(this.template, RoleArn)(action, Arn)) {
      return this.#breach(new Error(`The schedule may not ${action} on ${Arn}`));
    }
    this.meter.add("requests/scheduler/Invoke");
    await (target ? target.invoke(input) : this.#executions.start(input));
  }

  #serve(call, [fault, ...others] = this.faults) {
    return fault ? fault(call, (passed) => this.#serve(passed, others)) : this.#answer(call);
  }

  async #answer(call) {
    const answer = await this.#askStandIn(call);
    this.meter.count(call, answer);
    return answer;
  }

  #askStandIn(call) {
    const { service, input, http } = call;
    if (service === "states") return this.#executions.answer(call);
    if (service === "dynamodb") {
      return this.aws.dynamodb.answer({ ...http, body: Buffer.from(JSON.stringify(input)) });
    }
    // The stand-in for SQS knows a queue only by a URL with its own address.
    const QueueUrl = input.QueueUrl?.replace(SQS_ORIGIN, this.#sqsOrigin);
    return relay(withInput(call, { QueueUrl }), this.aws.env[ENDPOINTS[service]]);
  }

  #breach = (error) => this.#breaches.push(error);

  #named(name) {
    return this.#functions.find((task) => task.name === name);
  }
}
