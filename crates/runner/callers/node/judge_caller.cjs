// Calls one function of a JavaScript source. `src/call/request.rs` defines what it reads and writes.
"use strict";

const fs = require("fs");

const MAX_DEPTH = 90;

/**
 * @param {Iterator<string>} words
 * @returns {any}
 */
function read(words) {
  const word = words.next().value;
  const text = word.slice(1);
  /** @param {() => any} one */
  const many = (one) => Array.from({ length: Number(text) }, one);
  switch (word[0]) {
    case "n":
      return null;
    case "b":
      return text === "1";
    case "i":
      return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
    case "d":
      return Number(text);
    case "s":
      return Buffer.from(text, "hex").toString();
    case "e":
      return new Set(many(() => read(words)));
    case "m": {
      const entries = many(() => [read(words), read(words)]);
      const hasPlainKeys = entries.every(([key]) => typeof key !== "object");
      return hasPlainKeys ? Object.fromEntries(entries) : new Map(entries);
    }
    default:
      return many(() => read(words));
  }
}

/**
 * @param {any} value
 * @returns {string}
 */
function literal(value, depth = 0) {
  /** @param {unknown} item */
  const inner = (item) => literal(item, depth + 1);
  /** @param {Iterable<[unknown, unknown]>} pairs */
  const entries = (pairs) => `{${Array.from(pairs, ([key, item]) => `${inner(key)}:${inner(item)}`)}}`;
  if (value === undefined || value === null) return "null";
  if (typeof value === "string") return JSON.stringify(value);
  // A large number's shortest spelling is not the integer that it holds.
  if (Number.isInteger(value) && Math.abs(value) < 1e21) return String(BigInt(value));
  if (typeof value === "function" || typeof value === "symbol") return `<${typeof value}>`;
  if (typeof value !== "object") return String(value);
  if (depth > MAX_DEPTH) return "<values nested too deeply>";
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(/** @type {unknown[]} */ (value), inner)}]`;
  if (value instanceof Set) return `set([${Array.from(value, inner)}])`;
  if (value instanceof Map) return entries(value);
  const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
  return tag === "Object" ? entries(Object.entries(value)) : `<${tag}>`;
}

/** @typedef {(expression: string) => any} Evaluate Gives the value of an expression at the top level of the source. */

/**
 * @param {Evaluate} evaluate
 * @param {string[]} owners
 * @param {string} name
 * @param {boolean} isStatic
 */
function find(evaluate, owners, name, isStatic) {
  /** @param {string} expression */
  const lookUp = (expression) => {
    try {
      return evaluate(expression);
    } catch {
      return undefined;
    }
  };
  if (owners.length === 0) {
    const candidates = [name, `module.exports.${name}`, `exports.${name}`];
    return candidates.map(lookUp).find((found) => typeof found === "function");
  }
  let owner = lookUp(owners.join("."));
  if (typeof owner === "function" && !isStatic && !Object.hasOwn(owner, name)) owner = new owner();
  return typeof owner?.[name] === "function" ? owner[name].bind(owner) : undefined;
}

/** @param {Evaluate} evaluate */
module.exports = (evaluate) => {
  // From its start, since the source's top level has run and may have read some of it.
  const input = Buffer.alloc(fs.fstatSync(0).size);
  fs.readSync(0, input, 0, input.length, 0);
  const request = read(input.toString().split(/\s+/).values());
  const [mark, name, owners, isStatic, returnsNothing, args] = request;
  /** @type {(text: string, then?: () => void) => boolean} */
  const reply = (text, then) => process.stdout.write(`\n[${mark}] ${text}\n`, then);
  // Timers that the source has left behind are not waited for.
  /** @param {string} text */
  const finish = (text) => reply(text, () => process.exit(0));

  const found = find(evaluate, owners, name, isStatic);
  if (!found) return finish("missing");
  reply("call");
  /** @param {unknown} result */
  const answer = (result) =>
    finish(returnsNothing && result === undefined ? `arguments ${literal(args)}` : `result ${literal(result)}`);
  const result = found(...args);
  return result instanceof Promise ? result.then(answer) : answer(result);
};
