// One run of a program: its timers, its pending input and output, and how it ends.
//
// A run *ends* at `process.exit`, at an uncaught exception, or when the event loop is empty. Its
// output and exit code are fixed then. JavaScript cannot be stopped from within, so an exception
// unwinds the program. What it still does counts for nothing, and is over before the next case,
// which starts only when the event loop is empty.
"use strict";

const { EventEmitter } = require("events");
const { fstatSync, ftruncateSync, closeSync, readSync } = require("fs");
const { hrtime } = require("process");
const timers = require("timers");

const { DEMOTE, MAX_OUTPUT, RUN_COLD } = require("./batch.cjs");

const { clearImmediate, clearTimeout, setImmediate } = timers;
const { allocUnsafe } = Buffer;

const ENDED = Object.freeze(new Error("the program has exited"));
/** In a cold run, a timer of fewer milliseconds may fire before or after a pending read. */
const RACING_DELAY = 50;
const EXCEPTION_EVENTS = ["uncaughtException", "uncaughtExceptionMonitor", "unhandledRejection"];
/** The messages of errors that the host's own frames or memory may have caused. */
const EXHAUSTION = /call stack size|allocation failed/;

class Execution {
  /** The run that is going on. */
  static current = new Execution([], 0);

  hasEnded = false;
  flags = 0;
  status = 0;
  /** @type {unknown} */
  exitCode = undefined;
  /** Those of `process`. */
  events = new EventEmitter();
  started = hrtime.bigint();
  /** @type {Map<number, import("stream").Stream>} The standard streams that it has asked for. */
  streams = new Map();
  /** @type {Set<number>} */
  descriptors = new Set();
  wroteFiles = false;
  mayHaveWrittenErrors = false;
  /** Whether an ES module is waiting at a top-level `await`. */
  isSuspended = false;
  #isExiting = false;
  #outputLength = 0;
  #errorLength = 0;
  /** @type {Map<NodeJS.Timeout | NodeJS.Immediate, number>} Each with its delay. */
  #timers = new Map();
  #pendingReads = 0;

  /**
   * @param {string[]} argv
   * @param {number} inputLength
   */
  constructor(argv, inputLength) {
    this.inputLength = inputLength;
    this.argv = argv;
  }

  /** Unwinds a program that is still running after its end. */
  checkRunning() {
    if (this.hasEnded) throw ENDED;
  }

  /**
   * Gives the case up.
   * @param {number} flags Those of the reply.
   * @returns {never}
   */
  abandon(flags) {
    this.#end(flags, 0);
    throw ENDED;
  }

  /**
   * `process.exit`.
   * @param {unknown[]} given
   * @returns {never}
   */
  exit(given) {
    this.checkRunning();
    // Releases differ on whether `undefined` replaces a code that was set.
    if (given.length > 0 && given[0] === undefined && this.exitCode) this.abandon(RUN_COLD);
    if (given.length > 0) this.setExitCode(given[0]);
    this.#leave();
    throw ENDED;
  }

  /** @param {unknown} code */
  setExitCode(code) {
    // Releases differ on other values.
    if (code !== undefined && !Number.isSafeInteger(code)) this.abandon(RUN_COLD);
    this.exitCode = code;
  }

  /**
   * Takes an exception or a rejection that the program did not handle.
   * @param {unknown} error
   */
  fail(error) {
    if (this.hasEnded) return;
    const isHeard = ["exit", ...EXCEPTION_EVENTS].some((name) => this.events.listenerCount(name) > 0);
    const isExhausted = error instanceof RangeError && EXHAUSTION.test(error.message);
    this.#end(isHeard || isExhausted || this.#isExiting ? RUN_COLD : 0, 1);
  }

  /** Ends a run whose event loop is empty. True if that called code of the program's. */
  runOut() {
    if (this.hasEnded) return false;
    const hasHooks = this.events.listenerCount("exit") > 0;
    try {
      if (this.events.listenerCount("beforeExit") > 0) this.abandon(DEMOTE);
      if (this.isSuspended) this.abandon(RUN_COLD);
      this.#leave();
    } catch (error) {
      this.fail(error);
    }
    return hasHooks;
  }

  /**
   * Starts a timer of the program's.
   * @param {Function} start `setTimeout` or one of its kind.
   * @param {unknown} callback
   * @param {unknown[]} rest
   */
  startTimer(start, callback, rest) {
    this.checkRunning();
    if (typeof callback !== "function") return start(callback, ...rest);
    const delay = start === setImmediate ? 0 : Number(rest[0]) || 0;
    const fire = (/** @type {unknown[]} */ ...given) => {
      if (this.hasEnded) return;
      if (start !== timers.setInterval) this.#timers.delete(timer);
      if (this.#pendingReads > 0 && delay < RACING_DELAY) this.abandon(DEMOTE);
      Reflect.apply(callback, timer, given);
    };
    const timer = start(fire, ...rest);
    this.#timers.set(timer, delay);
    return timer;
  }

  /**
   * Does `work` now, and reports on it in a later turn of the event loop, as the thread pool would.
   * @template T
   * @param {() => T} work
   * @param {(error: unknown, result?: T) => void} report
   */
  inBackground(work, report) {
    this.checkRunning();
    /** @type {[unknown, T?]} */
    let outcome;
    try {
      outcome = [null, work()];
    } catch (error) {
      // Node.js throws this at once, and reports only what the system refuses.
      if (!(error instanceof Error && "syscall" in error)) this.abandon(RUN_COLD);
      outcome = [error];
    }
    // To learn of the end of the input a little sooner or later changes no sound program.
    const weight = outcome[1] === 0 ? 0 : 1;
    this.#pendingReads += weight;
    setImmediate(() => {
      if (this.hasEnded) return;
      this.#pendingReads -= weight;
      try {
        if (weight > 0 && this.#hasRacingTimer()) this.abandon(DEMOTE);
        report(outcome[0], outcome[1]);
      } catch (error) {
        this.fail(error);
      }
    });
  }

  /** Closes what the run left open, and gives what it had printed by its end. */
  cleanUp() {
    this.descriptors.forEach((descriptor) => closeSync(descriptor));
    const output = allocUnsafe(Math.min(this.#outputLength, MAX_OUTPUT + 1));
    readSync(1, output, 0, output.length, 0);
    ftruncateSync(1, 0);
    if (this.mayHaveWrittenErrors) ftruncateSync(2, 0);
    return { output, errorLength: this.#errorLength };
  }

  #hasRacingTimer() {
    for (const [timer, delay] of this.#timers) {
      if (delay < RACING_DELAY && !Reflect.get(timer, "_destroyed")) return true;
    }
    return false;
  }

  #leave() {
    if (!this.#isExiting) {
      this.#isExiting = true;
      this.events.emit("exit", this.exitCode ?? 0);
    }
    this.#end(0, Number(this.exitCode ?? 0) & 255);
  }

  /**
   * @param {number} flags
   * @param {number} status
   */
  #end(flags, status) {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.flags = flags;
    this.status = status;
    this.#outputLength = fstatSync(1).size;
    if (this.mayHaveWrittenErrors) this.#errorLength = fstatSync(2).size;
    this.#timers.forEach((_, timer) => ("refresh" in timer ? clearTimeout(timer) : clearImmediate(timer)));
  }
}

/** @returns {never} */
function demote() {
  return Execution.current.abandon(DEMOTE);
}

module.exports = { Execution, demote };
