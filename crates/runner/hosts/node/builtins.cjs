// What a program sees of Node.js: its globals and built-in modules.
//
// A module is *shared* if it keeps no state outside its own properties, which a snapshot covers. The
// others are imitated, or demote the program when they are used.
"use strict";

const timers = require("timers");
const { promisify } = require("util");

const { Execution, demote } = require("./execution.cjs");
const { programFs, restrict, standardStream } = require("./files.cjs");

const realProcess = process;

const SHARED = (
  "assert assert/strict buffer console crypto events os path path/posix perf_hooks querystring readline readline/promises " +
  "stream stream/consumers stream/promises string_decoder url util util/types"
).split(" ");
/** Ways to have code called after its case, and state that no property shows. */
const UNSOUND = (
  "AbortSignal BroadcastChannel FinalizationRegistry MessageChannel PerformanceObserver " +
  "monitorEventLoopDelay setPriority waitAsync"
).split(" ");
/** A look at one of these would load a large library. Their names are too common to rule out. */
const NETWORK = "CloseEvent EventSource FormData Headers MessageEvent Request Response WebSocket fetch";
const PROCESS_KEPT = (
  "arch argv0 cwd env execPath features hrtime memoryUsage nextTick pid platform ppid release title version versions"
).split(" ");
const EMITTER_METHODS =
  "addListener emit listenerCount listeners off on once prependListener removeAllListeners removeListener setMaxListeners";
const CONSOLE_STATE = "count countReset group groupCollapsed time timeEnd timeLog";
const PERFORMANCE_STATE = "addEventListener mark measure timerify";

/** Milliseconds since the run began. */
function age() {
  return Number(realProcess.hrtime.bigint() - Execution.current.started) / 1e6;
}

/**
 * @param {object} owner
 * @param {string} name
 * @param {unknown} value
 */
function replace(owner, name, value) {
  const enumerable = Object.getOwnPropertyDescriptor(owner, name)?.enumerable ?? false;
  Object.defineProperty(owner, name, { value, enumerable, writable: true, configurable: true });
}

/** @param {() => unknown} mainModule */
function imitateProcess(mainModule) {
  /** @type {any} */
  const imitation = {
    exit: (/** @type {unknown[]} */ ...given) => Execution.current.exit(given),
    uptime: () => age() / 1000,
    openStdin: () => imitation.stdin.resume(),
    get stdin() {
      return standardStream(0);
    },
    get stdout() {
      return standardStream(1);
    },
    get stderr() {
      return standardStream(2);
    },
    get argv() {
      return Execution.current.argv;
    },
    set argv(words) {
      Execution.current.argv = words;
    },
    get exitCode() {
      return Execution.current.exitCode;
    },
    set exitCode(code) {
      Execution.current.setExitCode(code);
    },
    get mainModule() {
      return mainModule();
    },
    [Symbol.toStringTag]: "process",
  };
  for (const name of PROCESS_KEPT) imitation[name] = Reflect.get(realProcess, name);
  for (const name of EMITTER_METHODS.split(" ")) {
    replace(imitation, name, (/** @type {unknown[]} */ ...given) => {
      const { events } = Execution.current;
      const result = Reflect.apply(Reflect.get(events, name), events, given);
      return result === events ? imitation : result;
    });
  }
  // The rest is inherited, since an ES module's import reads every own property.
  const rest = {};
  for (const name in realProcess) Object.defineProperty(rest, name, { get: demote, set: demote });
  return Object.setPrototypeOf(imitation, rest);
}

function imitateTimers() {
  /** @param {Function} start */
  const noted =
    (start) =>
    (/** @type {unknown} */ callback, /** @type {unknown[]} */ ...rest) =>
      Execution.current.startTimer(start, callback, rest);
  const own = {
    setTimeout: noted(timers.setTimeout),
    setInterval: noted(timers.setInterval),
    setImmediate: noted(timers.setImmediate),
  };
  const promises = restrict(require("timers/promises"), {
    /** @type {(delay: unknown, value: unknown, options: unknown) => Promise<unknown>} */
    setTimeout: (delay, value, options) =>
      options || typeof (delay ?? 0) !== "number" ? demote() : new Promise((done) => own.setTimeout(done, delay, value)),
    /** @type {(value: unknown, options: unknown) => Promise<unknown>} */
    setImmediate: (value, options) => (options ? demote() : new Promise((done) => own.setImmediate(done, value))),
    scheduler: { wait: demote, yield: demote },
  });
  Reflect.set(own.setTimeout, promisify.custom, promises.setTimeout);
  Reflect.set(own.setImmediate, promisify.custom, promises.setImmediate);
  Object.assign(globalThis, own);
  const { clearTimeout, clearInterval, clearImmediate } = timers;
  return restrict(timers, { ...own, clearTimeout, clearInterval, clearImmediate, promises });
}

/**
 * Replaces the globals that belong to a run, and gives the modules that the program may load.
 * @param {Set<string>} names The words of its sources.
 * @param {{ mainModule: () => unknown, createRequire: Function }} loader
 * @returns {Map<string, any> | undefined} Nothing if the program cannot run warm.
 */
function installBuiltins(names, { mainModule, createRequire }) {
  if (UNSOUND.some((name) => names.has(name))) return undefined;
  const programTimers = imitateTimers();
  const builtins = new Map([
    ["fs", programFs],
    ["fs/promises", programFs.promises],
    ["module", { createRequire }],
    ["process", imitateProcess(mainModule)],
    ["timers", programTimers],
    ["timers/promises", programTimers.promises],
  ]);
  for (const name of SHARED) {
    if (name.split("/").every((word) => names.has(word))) builtins.set(name, require(name));
  }
  Object.defineProperty(console, "_stdout", { get: () => standardStream(1) });
  Object.defineProperty(console, "_stderr", { get: () => standardStream(2) });
  for (const name of CONSOLE_STATE.split(" ")) replace(console, name, demote);
  const globals = Object.getOwnPropertyNames(globalThis);
  for (const name of NETWORK.split(" ").filter((it) => globals.includes(it))) {
    Reflect.deleteProperty(globalThis, name);
    replace(globalThis, name, demote);
  }
  // Other globals are made when they are first looked at, which must come before any snapshot.
  Object.getOwnPropertyDescriptors(globalThis);
  if (names.has("performance")) {
    replace(performance, "now", age);
    for (const name of PERFORMANCE_STATE.split(" ")) replace(performance, name, demote);
  }
  replace(globalThis, "process", builtins.get("process"));
  return builtins;
}

module.exports = { installBuiltins };
