// The warm host of Node.js programs: `node start.cjs FOLDER MAIN`, where FOLDER holds the sources.
//
// Every case runs in this one realm, since a new one costs several times what a case does. A *name*
// is any word of the sources. After each case, the shared properties that the names lead to are put
// back. After each batch all the others are checked: if one has changed, the batch is taken back
// and the program is demoted. So no case that is reported has seen another's changes.
"use strict";

const { readFileSync, readdirSync } = require("fs");
const { join } = require("path");
// The globals of these names become the program's.
const process = require("process");
const { setImmediate } = require("timers");

const { BatchBuffer, DEMOTE } = require("./batch.cjs");
const { installBuiltins } = require("./builtins.cjs");
const { Execution } = require("./execution.cjs");
const { Loader } = require("./modules.cjs");
const { Snapshot } = require("./snapshot.cjs");

/**
 * Each case makes its classes anew, so code that has seen many cases is slower than a cold run's.
 * After a case of more microseconds than this, the next one starts from the source.
 */
const SLOW_CASE = 10_000;

/**
 * @param {string} folder
 * @returns {string[]}
 */
function wordsUnder(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return wordsUnder(path);
    return /\.[cm]?js$/.test(path) ? (readFileSync(path, "utf8").match(/[\w$]+/g) ?? []) : [];
  });
}

/** Values whose prototypes no global leads to. */
function unnamedIntrinsics() {
  const iterators = [[].values(), new Map().values(), new Set().values(), ""[Symbol.iterator](), "".matchAll(/./g)];
  return [...iterators, function* () {}, async function () {}, async function* () {}].map(Object.getPrototypeOf);
}

class Host {
  #batch = new BatchBuffer();
  #loader = new Loader();
  #cpu = 0;
  #main;
  #named;
  #all;

  /**
   * @param {string} folder
   * @param {string} main
   */
  constructor(folder, main) {
    const names = new Set(wordsUnder(folder));
    const builtins = installBuiltins(names, this.#loader);
    if (!builtins) this.#batch.reply(DEMOTE);
    this.#main = main;
    this.#loader.builtins = builtins ?? new Map();
    const modules = [...this.#loader.builtins];
    const named = modules.filter(([name]) => name.split("/").every((word) => names.has(word)));
    this.#named = new Snapshot([globalThis, ...named.map(([, it]) => it)], names, "named");
    this.#all = new Snapshot([globalThis, ...modules.map(([, it]) => it), ...unnamedIntrinsics()], names, "all");
  }

  serve() {
    process.on("uncaughtException", (error) => Execution.current.fail(error));
    process.on("unhandledRejection", (error) => Execution.current.fail(error));
    process.on("beforeExit", () => this.#whenIdle());
    this.#measure();
    this.#nextBatch(0);
  }

  /** @param {number} flags Those of the reply to the last batch. */
  #nextBatch(flags) {
    this.#batch.reply(flags);
    this.#batch.awaitBatch();
    this.#nextCase();
  }

  #nextCase() {
    const { words, inputLength } = this.#batch.beginCase();
    const argv = [process.execPath, this.#main, ...words];
    setImmediate(() => {
      const execution = (Execution.current = new Execution(argv, inputLength));
      try {
        // `RegExp.$1` and its kind would tell of the last case.
        /^/.test("");
        this.#loader.runMain(this.#main);
      } catch (error) {
        execution.fail(error);
      }
    });
  }

  #whenIdle() {
    const execution = Execution.current;
    // What an exit hook has queued must be over too.
    if (execution.runOut()) return void setImmediate(() => {});
    const isRestored = this.#named.restore();
    const { output, errorLength } = execution.cleanUp();
    const { cpu, peak } = this.#measure();
    if (cpu > SLOW_CASE) this.#loader.forgetCode();
    const { status, wroteFiles } = execution;
    const result = { flags: isRestored ? execution.flags : DEMOTE, status, cpu, peak, output, errorLength, wroteFiles };
    const flags = this.#batch.endCase(result);
    if (!flags && this.#batch.hasNext()) return this.#nextCase();
    if (this.#all.holds()) return this.#nextBatch(flags);
    this.#batch.retract();
    this.#batch.reply(DEMOTE);
  }

  #measure() {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const before = this.#cpu;
    this.#cpu = userCPUTime + systemCPUTime;
    return { cpu: this.#cpu - before, peak: maxRSS };
  }
}

// Code that V8 optimises for one case dies with its closures, and is optimised again and again. This
// makes it wait for eight times as much work, which a slow case does in milliseconds.
if (parseInt(process.versions.v8) < 12) require("v8").setFlagsFromString("--interrupt-budget=1000000");

new Host(process.argv[2], process.argv[3]).serve();
