// Notices and undoes what a program does to the objects that all cases share.
//
// This code runs while the program's changes are still in place, so it calls only functions that it
// took beforehand, and walks arrays by index.
"use strict";

const { defineProperty, deleteProperty, get, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
const { isExtensible, ownKeys, set, setPrototypeOf } = Reflect;
const { is } = Object;

/**
 * @typedef {object} SavedObject
 * @property {object} owner
 * @property {object | null} prototype
 * @property {boolean} extensible
 * @property {(string | symbol)[]} keys
 * @property {PropertyDescriptor[]} descriptors One for each key.
 * @property {number[]} watched The places of the keys whose properties are compared.
 */

/** Setters of each instance's state, not of the object that has them. */
const INHERITED_SETTERS = ["__proto__", "arguments", "caller"];

/** @type {(value: unknown) => value is object} */
const isObject = (value) => typeof value === "function" || (typeof value === "object" && value !== null);

/** @param {SavedObject} saved */
function isUnchanged({ owner, prototype, extensible, keys, descriptors, watched }) {
  if (ownKeys(owner).length !== keys.length) return false;
  for (let index = 0; index < watched.length; index++) {
    const at = watched[index];
    if (!isSame(getOwnPropertyDescriptor(owner, keys[at]), descriptors[at])) return false;
  }
  return getPrototypeOf(owner) === prototype && isExtensible(owner) === extensible;
}

/**
 * @param {PropertyDescriptor | undefined} now
 * @param {PropertyDescriptor} then
 */
function isSame(now, then) {
  if (now === undefined || now.enumerable !== then.enumerable || now.configurable !== then.configurable) return false;
  if (then.writable === undefined) return now.get === then.get && now.set === then.set;
  return is(now.value, then.value) && now.writable === then.writable;
}

/** @param {SavedObject} saved */
function putBack({ owner, prototype, keys, descriptors }) {
  /** @type {Record<string | symbol, unknown>} */
  const known = { __proto__: null };
  for (let at = 0; at < keys.length; at++) known[keys[at]] = true;
  const present = ownKeys(owner);
  for (let at = 0; at < present.length; at++) {
    if (!known[present[at]]) deleteProperty(owner, present[at]);
  }
  for (let at = 0; at < keys.length; at++) {
    if (!isSame(getOwnPropertyDescriptor(owner, keys[at]), descriptors[at])) defineProperty(owner, keys[at], descriptors[at]);
  }
  setPrototypeOf(owner, prototype);
}

/** The own properties of some objects, and the values behind their setters. */
class Snapshot {
  /** @type {SavedObject[]} */
  #objects = [];
  /** @type {{ owner: object, key: string, value: unknown }[]} */
  #settings = [];

  /**
   * Saves the objects that the program can reach from `roots` by its names, or else all of them.
   * @param {unknown[]} roots
   * @param {Set<string>} names The words of the program's sources.
   * @param {"named" | "all"} reach
   */
  constructor(roots, names, reach) {
    const found = new Set(roots.filter(isObject));
    for (const owner of found) {
      const values = this.#readSettings(owner, names);
      const keys = ownKeys(owner);
      const descriptors = keys.map((key) => Object.setPrototypeOf(getOwnPropertyDescriptor(owner, key), null));
      const prototype = getPrototypeOf(owner);
      const watched = keys.flatMap((key, at) => (reach === "all" || names.has(String(key)) ? [at] : []));
      this.#objects.push({ owner, prototype, extensible: isExtensible(owner), keys, descriptors, watched });
      // Node.js keeps its own changing state under symbols.
      for (const at of watched) if (typeof keys[at] === "string") values.push(descriptors[at].value);
      if (reach === "all") values.push(prototype);
      for (const value of values.filter(isObject)) {
        // There are thousands of plain methods, and a property on one changes no result.
        const isMethod = typeof value === "function" && ownKeys(value).length <= 2;
        if (!isMethod) found.add(value);
      }
    }
  }

  /** Whether everything is as it was. */
  holds() {
    for (let at = 0; at < this.#objects.length; at++) {
      if (!isUnchanged(this.#objects[at])) return false;
    }
    return true;
  }

  /** False if a change cannot be undone, as with a frozen object. */
  restore() {
    let isRestored = true;
    for (let at = 0; at < this.#objects.length; at++) {
      const saved = this.#objects[at];
      if (isUnchanged(saved)) continue;
      putBack(saved);
      isRestored &&= isUnchanged(saved);
    }
    for (let at = 0; at < this.#settings.length; at++) {
      const { owner, key, value } = this.#settings[at];
      if (!is(get(owner, key), value)) set(owner, key, value);
    }
    return isRestored;
  }

  /**
   * Saves and gives what is behind each setter that the program names. Many of Node's globals are
   * such, and become plain properties when they are first read.
   * @param {object} owner
   * @param {Set<string>} names
   */
  #readSettings(owner, names) {
    const values = [];
    for (const key of Object.getOwnPropertyNames(owner)) {
      if (!names.has(key) || INHERITED_SETTERS.includes(key)) continue;
      const descriptor = getOwnPropertyDescriptor(owner, key);
      if (!descriptor?.get || (owner !== globalThis && !descriptor.set)) continue;
      try {
        const value = get(owner, key);
        if (getOwnPropertyDescriptor(owner, key)?.set) this.#settings.push({ owner, key, value });
        values.push(value);
      } catch {
        // A prototype's getter works only on an instance.
      }
    }
    return values;
  }
}

module.exports = { Snapshot };
