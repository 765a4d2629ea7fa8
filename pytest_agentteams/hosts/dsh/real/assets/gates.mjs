// A DSH plugin that lets Python say when things happen. What happens is left to the runtime,
// with one exception: `bash` starts no shell, and answers what the scenario declares.
//
// It shares the runtime's JSON-RPC streams. It reports `gates/held` when something stops at a
// gate and `gates/freed` when it has gone on; `gates/open` opens a gate, even ahead of time.

import { AsyncLocalStorage } from "node:async_hooks";
import { rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

export const name = "agentteams-gates";
export const inject = ["tools"];

const CAN_RACE_A_NOTICE = ["wait_agent", "interrupt_agent"];
const WORK_IN_FLIGHT = /Req|Process/; // file requests and child processes, as Node names them
const SHORTEST_WAIT = 1000; // ms; a shorter timer is housekeeping
const openings = new Map();

function report(what, params = {}) {
  const message = { jsonrpc: "2.0", method: `gates/${what}`, params };
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

function opening(gate, call) {
  const key = `${gate} ${call}`;
  if (!openings.has(key)) openings.set(key, Promise.withResolvers());
  return openings.get(key);
}

/** Resolves with the value that opens the gate, or with nothing once `signal` aborts. */
async function hold(gate, { callId, agent, signal }, details = {}) {
  const { promise, resolve } = opening(gate, callId);
  const abort = () => resolve();
  signal?.addEventListener("abort", abort);
  if (signal?.aborted) abort();
  report("held", { gate, call: callId, session: agent.session.id, ...details });
  const value = await promise;
  signal?.removeEventListener("abort", abort);
  report("freed", { gate, call: callId });
  return value;
}

async function reportWhenQuiet() {
  for (let quietTurns = 0; quietTurns < 3; ) {
    const isBusy = process.getActiveResourcesInfo().some((kind) => WORK_IN_FLIGHT.test(kind));
    quietTurns = isBusy ? 0 : quietTurns + 1;
    await (isBusy ? sleep(1) : nextTurn());
  }
  report("quiet");
}

function listen() {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const { method, params } = JSON.parse(line);
    if (method === "gates/open") opening(params.gate, params.call).resolve(params.value);
    if (method === "gates/settle") reportWhenQuiet();
  });
  report("listening");
}

/** A notice for a Lead that is in a turn lands on demand. */
function holdNotices(agent) {
  const steer = agent.steer.bind(agent);
  agent.steer = (message) => {
    if (message.source?.kind !== "subagent-settled") return steer(message);
    hold("notice", { callId: message.id, agent }).then(() => steer(message));
  };
}

/** The timer that a wait sets for itself runs out on demand, and never by the clock. */
function holdTimers(ctx) {
  const waits = new AsyncLocalStorage();
  const { setTimeout } = globalThis;
  globalThis.setTimeout = Object.defineProperties((action, delay, ...rest) => {
    const wait = waits.getStore();
    const isWait = wait && !wait.signal.aborted && delay >= SHORTEST_WAIT;
    if (!isWait) return setTimeout(action, delay, ...rest);
    hold("timer", wait, { delay }).then((isDue) => isDue && action(...rest));
    return setTimeout(() => {});
  }, Object.getOwnPropertyDescriptors(setTimeout));
  ctx.on("tools/execute", async (exec, next) => {
    if (exec.name !== "wait_agent") return next();
    const over = new AbortController();
    const wait = { callId: exec.callId, agent: exec.agent, signal: over.signal };
    return waits.run(wait, next).finally(() => over.abort());
  });
}

const bash = {
  name: "bash",
  description: "Give the outcome that the scenario declares for a command.",
  parameters: { type: "object" },
  output: { schema: { type: "string" }, render: (_args, text) => [{ type: "text", text }] },
  execute: async (_args, exec) => (await opening("call", exec.callId).promise).output,
};

export function apply(ctx, { lead, folder, tools }) {
  // Python removes the folder too, but it may have been killed.
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

  ctx.tools.register(bash);
  ctx.tools.guard(({ name, agent }) => {
    const tool = ctx.tools.get(name, agent);
    const isStaged = name === bash.name ? tool === bash : !tool || tools.includes(name);
    return isStaged ? undefined : `the tool "${name}" exists, but is not staged`;
  });

  ctx.on("agent/created", ({ agent }) => {
    if (agent.session.id !== lead) return;
    holdNotices(agent);
    listen();
  });
  ctx.on("tools/pre-execute", async (exec, next) => {
    const { denial } = (await hold("call", exec)) ?? {};
    return denial ? { kind: "deny", ...denial } : next();
  });
  ctx.on("tools/execute", async (exec, next) => {
    const result = await next();
    if (exec.agent.session.id === lead && CAN_RACE_A_NOTICE.includes(exec.name)) {
      await hold("return", exec);
    }
    return result;
  });
  holdTimers(ctx);
}
