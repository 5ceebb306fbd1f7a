// The program's `fs` and standard streams. They work on the real descriptors, through Node's own
// code. The host only notes what it must undo, and does the thread pool's part itself, which saves
// two changes of thread for each read.
"use strict";

const fs = require("fs");

const { RUN_COLD } = require("./batch.cjs");
const { Execution, demote } = require("./execution.cjs");

const READING = "accessSync existsSync fstatSync lstatSync readFileSync readSync readdirSync realpathSync statSync";
const WRITING = "appendFileSync fsyncSync openSync writeFileSync writeSync writevSync";
const realOutput = /** @type {any} */ (process.stdout);

/**
 * A copy of a module in which each function but those of `own` demotes the program.
 * @param {object} real
 * @param {Record<string, unknown>} own
 * @returns {any}
 */
function restrict(real, own) {
  const others = Object.entries(real).map(([name, it]) => [name, typeof it === "function" ? demote : it]);
  return { ...Object.fromEntries(others), ...own };
}

/** @param {string} name */
function noted(name) {
  const real = Reflect.get(fs, name);
  const writes = WRITING.split(" ").includes(name);
  return (/** @type {any[]} */ ...given) => {
    const execution = Execution.current;
    const file = given[0];
    execution.checkRunning();
    // In a cold run these numbers are not the host's descriptors.
    if (typeof file === "number" && file > 2 && !execution.descriptors.has(file)) execution.abandon(RUN_COLD);
    execution.wroteFiles ||= writes && typeof file !== "number" && file !== "/dev/stdin";
    execution.mayHaveWrittenErrors ||= writes && file !== 1;
    const result = Reflect.apply(real, fs, given);
    if (name === "openSync") execution.descriptors.add(result);
    return result;
  };
}

const synchronous = Object.fromEntries(`${READING} ${WRITING}`.split(" ").map((name) => [name, noted(name)]));

/** @param {number} descriptor */
synchronous.closeSync = (descriptor) => {
  if (!Execution.current.descriptors.delete(descriptor)) demote();
  fs.closeSync(descriptor);
};

/**
 * The form of a synchronous function that takes a callback.
 * @param {string} name
 * @param {number} [count] How many arguments come before the callback, if the host knows only one form.
 */
function withCallback(name, count) {
  return (/** @type {any[]} */ ...given) => {
    const callback = given.pop();
    if (typeof callback !== "function" || (count ?? given.length) !== given.length) demote();
    Execution.current.inBackground(
      () => synchronous[`${name}Sync`](...given),
      (error, result) => (name === "read" ? callback(error, result ?? 0, given[1]) : callback(error, result)),
    );
  };
}

const forStreams = { open: withCallback("open", 3), read: withCallback("read", 5), close: withCallback("close", 1) };
const readFile = withCallback("readFile");

const promises = restrict(fs.promises, {
  readFile: (/** @type {unknown[]} */ ...given) =>
    new Promise((resolve, reject) => {
      readFile(...given, (/** @type {unknown} */ error, /** @type {unknown} */ content) =>
        error ? reject(error) : resolve(content),
      );
      // Only the form with a callback takes a descriptor.
      if (typeof given[0] === "number") Execution.current.abandon(RUN_COLD);
    }),
});

/**
 * @param {any} path
 * @param {any} options
 */
function createReadStream(path, options) {
  return fs.createReadStream(path, { fs: forStreams, ...(typeof options === "string" ? { encoding: options } : options) });
}

/**
 * A standard stream of the current run, made as Node.js makes it for a file.
 * @param {number} descriptor
 */
function standardStream(descriptor) {
  const execution = Execution.current;
  const { streams } = execution;
  if (!streams.has(descriptor)) {
    // Told where the file ends, the stream does not take 64 KiB for each read.
    const options = { fd: 0, autoClose: false, end: execution.inputLength };
    streams.set(descriptor, descriptor === 0 ? createReadStream(null, options) : newOutput(descriptor));
    execution.mayHaveWrittenErrors ||= descriptor === 2;
  }
  return streams.get(descriptor);
}

/** @param {number} descriptor */
function newOutput(descriptor) {
  const stream = new realOutput.constructor(descriptor, { autoClose: false });
  stream._type = realOutput._type;
  stream._isStdio = true;
  stream.destroySoon = stream.destroy;
  stream._destroy = realOutput._destroy;
  return stream;
}

const programFs = restrict(fs, { ...synchronous, ...forStreams, readFile, createReadStream, promises });

module.exports = { programFs, restrict, standardStream };
