// Stands in for a submitted module, and loads it without the effects of its own main part.
"use strict";
const fs = require("fs");
const { PassThrough } = require("stream");

let loading = true;
/**
 * A function may keep what it finds here for later, so these stay, and act only while loading.
 * @param {any} owner
 * @param {string} name
 * @param {(real: Function, ...given: any[]) => unknown} replacement
 */
function whileLoading(owner, name, replacement) {
  const real = owner[name];
  owner[name] = function (/** @type {unknown[]} */ ...given) {
    return (loading ? replacement : real).apply(this, loading ? [real, ...given] : given);
  };
}
whileLoading(process.stdout, "write", () => true);
whileLoading(process, "exit", () => {});
whileLoading(fs, "readFileSync", (real, file, ...rest) => {
  const isInput = file === 0 || file === "/dev/stdin";
  return real(isInput ? "/dev/null" : file, ...rest);
});

// This input never ends, so nothing that waits for its lines is ever called.
const stdin = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(process, "stdin"));
const silence = Object.assign(new PassThrough(), { fd: 0 });
Object.defineProperty(process, "stdin", { value: silence, configurable: true });
try {
  module.exports = require(__filename.replace(/\.\w+$/, ".submitted.cjs"));
} finally {
  loading = false;
  Object.defineProperty(process, "stdin", stdin);
}
