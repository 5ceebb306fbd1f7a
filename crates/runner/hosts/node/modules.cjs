// Loads the program's own modules anew for each case. Node's loaders cannot forget an ES module, and
// would read and compile each file again.
"use strict";

const { existsSync, readFileSync } = require("fs");
const { createRequire, isBuiltin } = require("module");
const { basename, dirname, extname, join } = require("path");
const { fileURLToPath, pathToFileURL } = require("url");
const vm = require("vm");

const { Execution, demote } = require("./execution.cjs");

const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
/** Whether this release takes a `.js` file for an ES module by its syntax. */
const DETECTS_MODULES = Boolean(Reflect.get(process.features, "require_module"));

/**
 * @typedef {object} SourceFile
 * @property {string} text
 * @property {"commonjs" | "module" | "json"} format
 * @property {Function} [body] That of a CommonJS module, compiled.
 */

/**
 * The `type` of the nearest `package.json`.
 * @param {string} folder
 * @returns {unknown}
 */
function packageType(folder) {
  const manifest = join(folder, "package.json");
  if (existsSync(manifest)) return JSON.parse(readFileSync(manifest, "utf8")).type;
  return folder === "/" || basename(folder) === "node_modules" ? undefined : packageType(dirname(folder));
}

class Loader {
  /** @type {Map<string, any>} */
  builtins = new Map();
  /** @type {Map<string, SourceFile>} */
  #files = new Map();
  /** @type {Map<string, string>} By the requiring file and the specifier. */
  #resolved = new Map();
  /** @type {Map<string, vm.Module>} */
  #builtinModules = new Map();
  /** @type {Map<string, any>} The CommonJS modules of this case. */
  #required = new Map();
  /** @type {Map<string, vm.Module>} The ES modules of this case. */
  #imported = new Map();
  /** @type {Promise<unknown> | undefined} Two graphs that share a module cannot be linked at once. */
  #linking;
  /** @type {unknown} */
  #main;

  mainModule = () => this.#main;

  createRequire = (/** @type {string | URL} */ place) =>
    this.#requireFor(String(place).startsWith("file:") ? fileURLToPath(place) : String(place), undefined);

  /** @param {string} path */
  runMain(path) {
    this.#required = new Map();
    this.#imported = new Map();
    this.#main = this.#linking = undefined;
    if (this.#read(path).format !== "module") return void this.#load(path, null);
    const execution = Execution.current;
    execution.isSuspended = true;
    this.#import(pathToFileURL(path).href, path).then(
      () => (execution.isSuspended = false),
      (error) => execution.fail(error),
    );
  }

  /** Drops what V8 has learnt of the program's code. */
  forgetCode() {
    this.#files.clear();
  }

  /** @param {string} path */
  #read(path) {
    let file = this.#files.get(path);
    if (!file) {
      try {
        file = this.#compile(path);
      } catch {
        // Only Node's own loader knows what becomes of such a file.
        return demote();
      }
      this.#files.set(path, file);
    }
    return file;
  }

  /**
   * @param {string} path
   * @returns {SourceFile}
   */
  #compile(path) {
    const text = readFileSync(path, "utf8").replace(/^\ufeff/, "");
    const ending = extname(path);
    if (ending === ".json") return { text, format: "json" };
    const type = ending === ".js" ? packageType(dirname(path)) : { ".mjs": "module", ".cjs": "commonjs" }[ending] ?? demote();
    if (type === "module") return { text, format: "module" };
    try {
      const importModuleDynamically = (/** @type {string} */ specifier) => this.#import(specifier, path);
      const options = { filename: path, importModuleDynamically };
      return { text, format: "commonjs", body: vm.compileFunction(text, PARAMETERS, options) };
    } catch (error) {
      if (type || !DETECTS_MODULES) throw error;
      return { text, format: "module" };
    }
  }

  /** @param {string} specifier */
  #builtin(specifier) {
    return this.builtins.get(specifier.replace(/^node:/, "")) ?? demote();
  }

  /**
   * @param {string} path
   * @param {unknown} parent
   */
  #requireFor(path, parent) {
    /** @param {string} specifier */
    const resolve = (specifier) => {
      const key = `${path}\0${specifier}`;
      const found = this.#resolved.get(key) ?? createRequire(path).resolve(specifier);
      this.#resolved.set(key, found);
      return found;
    };
    /** @param {string} specifier */
    const require = (specifier) => (isBuiltin(specifier) ? this.#builtin(specifier) : this.#load(resolve(specifier), parent));
    require.resolve = resolve;
    require.main = this.#main;
    return Object.setPrototypeOf(require, REQUIRE_REST);
  }

  /**
   * @param {string} path
   * @param {unknown} parent Null for the main module.
   */
  #load(path, parent) {
    if (this.#required.has(path)) return this.#required.get(path).exports;
    const { text, format, body } = this.#read(path);
    if (format === "module") demote();
    const folder = dirname(path);
    const module = { __proto__: MODULE_REST, id: parent === null ? "." : path, path: folder, filename: path, parent, loaded: false, exports: {}, require: demote };
    if (parent === null) this.#main = module;
    module.require = this.#requireFor(path, module);
    this.#required.set(path, module);
    try {
      if (body) Reflect.apply(body, module.exports, [module.exports, module.require, module, path, folder]);
      else module.exports = JSON.parse(text);
    } catch (error) {
      this.#required.delete(path);
      throw error;
    }
    module.loaded = true;
    return module.exports;
  }

  /**
   * @param {string} specifier
   * @param {string} from
   */
  async #import(specifier, from) {
    const module = this.#moduleFor(specifier, from);
    const link = async () => {
      if (module.status === "unlinked") await module.link((it, { identifier }) => this.#moduleFor(it, identifier));
    };
    // A name that the host does not export may well exist.
    await (this.#linking = Promise.resolve(this.#linking).then(link).catch(demote));
    Execution.current.checkRunning();
    await module.evaluate();
    return module;
  }

  /**
   * @param {string} specifier
   * @param {string} from
   */
  #moduleFor(specifier, from) {
    if (isBuiltin(specifier)) {
      const exports = this.#builtin(specifier);
      // The exports of `process` hold the streams of one case.
      const modules = exports === this.builtins.get("process") ? this.#imported : this.#builtinModules;
      return kept(modules, specifier, () => synthesize(Object.keys(exports), () => exports));
    }
    if (!/^(\.{0,2}\/|file:)[^?#]*$/.test(specifier)) demote();
    const path = fileURLToPath(new URL(specifier, pathToFileURL(from)));
    return kept(this.#imported, path, () => this.#newModule(path));
  }

  /** @param {string} path */
  #newModule(path) {
    const { text, format } = this.#read(path);
    if (format === "json") demote();
    if (format === "commonjs") return synthesize([], () => this.#load(path, undefined));
    try {
      return new vm.SourceTextModule(text, {
        identifier: path,
        initializeImportMeta: (meta) => {
          meta.url = pathToFileURL(path).href;
          // Older releases lack the others.
          if (DETECTS_MODULES) Object.assign(meta, { filename: path, dirname: dirname(path) });
          Object.defineProperties(meta, { resolve: { get: demote }, main: { get: demote } });
        },
        importModuleDynamically: /** @type {any} */ ((/** @type {string} */ it) => this.#import(it, path)),
      });
    } catch {
      return demote();
    }
  }
}

/**
 * A prototype whose own members are those that the host does not imitate.
 * @param {object} prototype
 * @param {string[]} names
 */
function unimitated(prototype, names) {
  return Object.create(prototype, Object.fromEntries(names.map((name) => [name, { get: demote }])));
}

const REQUIRE_REST = unimitated(Function.prototype, ["cache", "extensions"]);
const MODULE_REST = unimitated(Object.prototype, ["children", "constructor", "paths"]);

/**
 * @param {Map<string, vm.Module>} modules
 * @param {string} key
 * @param {() => vm.Module} make
 */
function kept(modules, key, make) {
  const module = modules.get(key) ?? make();
  modules.set(key, module);
  return module;
}

/**
 * An ES module whose default export is an object, and whose others are some of its members.
 * @param {string[]} names
 * @param {() => any} load
 */
function synthesize(names, load) {
  return new vm.SyntheticModule([...names, "default"], function () {
    const exports = load();
    for (const name of names) this.setExport(name, exports[name]);
    this.setExport("default", exports);
  });
}

module.exports = { Loader };
