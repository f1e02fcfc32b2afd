import { fork } from "node:child_process";
import { once } from "node:events";

const BOOTSTRAP = new URL("bootstrap.js", import.meta.url);
/** Lambda gives a smaller function that much less of a core. */
const MEGABYTES_FOR_A_CORE = 1769;
/** In a test an instance does too little to repay the optimizing compiler. A benchmark keeps it. */
const FLAGS = process.env.VITEST ? ["--no-opt"] : [];

/** One instance of a function: a process that sees only the given environment. */
class Instance {
  /** `{ name, event, timeOut }`, while there is one. */
  invocation;
  #child;
  #closed;

  constructor({ name, allows, node, admit, env, log }) {
    Object.assign(this, { name, allows });
    const options = {
      env: { ...env, ...admit(this) },
      execPath: node,
      execArgv: FLAGS,
      silent: true,
    };
    this.#child = fork(BOOTSTRAP, options);
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.setEncoding("utf8").on("data", log);
    }
    this.#closed = once(this.#child, "close");
  }

  get isAlive() {
    return this.#child.connected;
  }

  async invoke(event, remainingMs) {
    let errorType = "Runtime.ExitError";
    const timeOut = () => {
      errorType = "Sandbox.Timedout";
      return this.stop();
    };
    this.invocation = { name: this.name, event, timeOut };
    const timer = setTimeout(timeOut, remainingMs);
    this.#child.send({ event, deadline: Date.now() + remainingMs });
    const died = this.#closed.then(() => [{ error: { errorType, errorMessage: "Task ended" } }]);
    const [answer] = await Promise.race([once(this.#child, "message"), died]);
    clearTimeout(timer);
    this.invocation = undefined;
    return answer;
  }

  stop() {
    this.#child.kill("SIGKILL");
    return this.#closed;
  }
}

/**
 * A function of the template. Like Lambda, it takes a warm instance if one is idle and otherwise
 * starts one, but past `concurrency()` of them an invocation waits its turn.
 */
export function hostFunction({ id, Properties }, { folder, concurrency, meter, ...settings }) {
  const env = {
    ...settings.env,
    AWS_LAMBDA_FUNCTION_NAME: id,
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: `${Properties.MemorySize}`,
    LAMBDA_TASK_ROOT: folder,
    _HANDLER: Properties.Handler,
  };
  let instances = [];
  const busy = new Set();

  function idleInstance() {
    instances = instances.filter(({ isAlive }) => isAlive);
    const idle = instances.find(({ invocation }) => !invocation);
    if (!idle) instances.push(new Instance({ ...settings, env }));
    return idle ?? instances.at(-1);
  }

  async function metered(event, remainingMs) {
    const start = performance.now();
    const answer = await idleInstance().invoke(event, remainingMs);
    const cpuSeconds = answer.cpuSeconds ?? 0;
    const elapsed = (performance.now() - start) / 1000;
    const billed = Math.max(elapsed, (cpuSeconds * MEGABYTES_FOR_A_CORE) / Properties.MemorySize);
    meter().add(`invocations/${settings.name}`);
    meter().add(`cpuSeconds/${settings.name}`, cpuSeconds);
    meter().add("gigabyteSeconds", (billed * Properties.MemorySize) / 1024);
    return answer;
  }

  return {
    env,
    async invoke(event, { remainingMs = Properties.Timeout * 1000 } = {}) {
      while (busy.size >= concurrency()) await Promise.race(busy);
      const answer = metered(event, remainingMs).finally(() => busy.delete(answer));
      busy.add(answer);
      const { result, error } = await answer;
      if (!error) return result;
      throw Object.assign(new Error(JSON.stringify(error)), { name: error.errorType });
    },
    /** Ends the instances, and waits for the last of their logs. The next invocation starts cold. */
    stop: () => Promise.all(instances.splice(0).map((instance) => instance.stop())),
  };
}
