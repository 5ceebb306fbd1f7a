// The host's side of the batch protocol, which `src/warm/batch.rs` defines. Node.js cannot map
// memory, so the batch buffer is read and written as a file.
"use strict";

const fs = require("fs");
// The global of this name is the program's.
const process = require("process");

const BUFFER = 3;
const SOCKET = 4;
const [CASES, BUDGET, DONE, RESULTS_END] = [0, 8, 16, 24];
const [REQUESTS, RESULTS] = [4096, 8 << 20];
const [MAX_OUTPUT, BATCH_OUTPUT] = [4 << 20, 1 << 20];
const [SCRATCH_USED, RESTART, DEMOTE, RUN_COLD] = [1, 2, 4, 8];
const ABSENT = 0xffffffff;
const RECORD_SIZE = 20;
const READ_AHEAD = 64 << 10;

const now = process.hrtime.bigint;

/**
 * @typedef {object} CaseResult
 * @property {number} flags Those of a reply.
 * @property {number} status
 * @property {number} cpu In microseconds.
 * @property {number} peak In KiB.
 * @property {Buffer} output
 * @property {number} errorLength
 * @property {boolean} wroteFiles
 */

/**
 * @param {number} descriptor
 * @param {number} length
 * @param {number} position
 */
function readAt(descriptor, length, position) {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, length, position));
}

/** The batch buffer, and the files behind the standard streams. */
class BatchBuffer {
  /** A second way to the input file. There is no `lseek`, so descriptor 0 is opened anew from it. */
  #stdin = fs.openSync("/dev/stdin", "r+");
  /** The part of the requests that has been read, and where it starts. */
  #window = readAt(BUFFER, 0, 0);
  #windowStart = 0;
  #nextRequest = REQUESTS;
  #nextRecord = RESULTS;
  #progress = new BigUint64Array(2);
  #cases = 0n;
  #deadline = 0n;
  /** @type {string[]} */
  #toCollect = [];
  #cleanListing = -1;

  /**
   * Ends a batch, and the host too if the flags say so.
   * @param {number} flags
   */
  reply(flags) {
    fs.writeSync(SOCKET, Uint8Array.of(flags));
    if (flags & (RESTART | DEMOTE)) process.exit(0);
  }

  awaitBatch() {
    if (fs.readSync(SOCKET, new Uint8Array(1), 0, 1, null) !== 1) process.exit(0);
    const header = readAt(BUFFER, DONE, 0);
    this.#cases = header.readBigUInt64LE(CASES);
    this.#deadline = now() + header.readBigUInt64LE(BUDGET);
    this.#window = header.subarray(0, 0);
    this.#windowStart = this.#nextRequest = REQUESTS;
    this.#publish(0n, RESULTS);
  }

  /** Whether this batch has another case that may start. */
  hasNext() {
    const isFull = this.#nextRecord >= RESULTS + BATCH_OUTPUT;
    return this.#progress[0] < this.#cases && !isFull && now() < this.#deadline;
  }

  /** Takes back the records of this batch. */
  retract() {
    this.#publish(0n, RESULTS);
  }

  /** Puts the next case's input and files in place. */
  beginCase() {
    const [argumentCount, files, collected] = [this.#number(), this.#number(), this.#number()];
    const input = this.#field();
    fs.ftruncateSync(this.#stdin, input.length);
    fs.writeSync(this.#stdin, input, 0, input.length, 0);
    fs.closeSync(0);
    if (fs.openSync(`/proc/self/fd/${this.#stdin}`, "r") !== 0) this.reply(DEMOTE);
    const words = this.#texts(argumentCount);
    for (let left = files; left > 0; left--) fs.writeFileSync(this.#field(), this.#field());
    this.#toCollect = this.#texts(collected);
    if (this.#cleanListing < 0) this.#cleanListing = fs.readdirSync(".").length;
    return { words, inputLength: input.length };
  }

  /**
   * Records a case, and gives the flags of the reply that it calls for, if any.
   * @param {CaseResult} result
   */
  endCase({ flags, status, cpu, peak, output, errorLength, wroteFiles }) {
    const collected = this.#toCollect.flatMap(collect);
    if (output.length > MAX_OUTPUT || errorLength > MAX_OUTPUT) flags |= RUN_COLD;
    if (collected.reduce((sum, part) => sum + part.length, 0) > BATCH_OUTPUT) flags |= RUN_COLD;
    if (flags) return flags | SCRATCH_USED;

    const head = Buffer.allocUnsafe(RECORD_SIZE);
    [status, cpu, peak, errorLength, output.length].forEach((it, at) => head.writeUInt32LE(it, 4 * at));
    const record = Buffer.concat([head, output, ...collected]);
    fs.writeSync(BUFFER, record, 0, record.length, this.#nextRecord);
    this.#publish(this.#progress[0] + 1n, this.#nextRecord + record.length);
    return wroteFiles && fs.readdirSync(".").length !== this.#cleanListing ? SCRATCH_USED : 0;
  }

  /**
   * @param {bigint} done
   * @param {number} end
   */
  #publish(done, end) {
    this.#nextRecord = end;
    this.#progress[0] = done;
    this.#progress[(RESULTS_END - DONE) / 8] = BigInt(end);
    fs.writeSync(BUFFER, this.#progress, 0, this.#progress.byteLength, DONE);
  }

  /** @param {number} length */
  #take(length) {
    if (this.#nextRequest + length > this.#windowStart + this.#window.length) {
      this.#windowStart = this.#nextRequest;
      this.#window = readAt(BUFFER, Math.max(length, READ_AHEAD), this.#windowStart);
    }
    const start = this.#nextRequest - this.#windowStart;
    this.#nextRequest += length;
    return this.#window.subarray(start, start + length);
  }

  #number() {
    return this.#take(4).readUInt32LE();
  }

  #field() {
    return this.#take(this.#number() + 1).subarray(0, -1);
  }

  /** @param {number} count */
  #texts(count) {
    const texts = [];
    while (texts.length < count) texts.push(this.#field().toString());
    return texts;
  }
}

/**
 * Takes away a file that the case was to write, and gives it as a field of its record.
 * @param {string} name
 */
function collect(name) {
  const length = Buffer.alloc(4);
  try {
    const content = fs.readFileSync(name);
    fs.unlinkSync(name);
    length.writeUInt32LE(content.length);
    return [length, content];
  } catch {
    length.writeUInt32LE(ABSENT);
    return [length];
  }
}

module.exports = { BatchBuffer, DEMOTE, MAX_OUTPUT, RUN_COLD };
