// Makes one call of a JavaScript program's, as suite/call_driver.hpp says.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const { types } = require("node:util");

// Just past the harness's limits, so that it is the one to say which was crossed.
const MAX_BYTES = (16 << 20) + 1;
const MAX_DEPTH = 2001;
const FULL = Symbol("the encoding has crossed a limit");
const ABANDONED = Symbol("a top-level statement asked for input, or exited");
const BUILTINS = new Set(Object.getOwnPropertyNames(globalThis));
const REQUIRED = process.env.USBOX_REQUIRED.split(" "); // The builtins that the reference replaces.

// Goes by real types and stored contents, so no valueOf, toJSON or equals of the program's has a say.
class Encoder {
  parts = [];
  size = 0;
  depths = new Map(); // Of the containers that are open.

  put(kind, text) {
    const kept = text.slice(0, MAX_BYTES);
    const length = Buffer.byteLength(kept);
    const head = `${kind}${length}:`;
    this.parts.push(head, kept);
    this.size += head.length + length;
    if (this.size >= MAX_BYTES || this.depths.size >= MAX_DEPTH) throw FULL;
  }

  add(value) {
    if (typeof value === "bigint" || Number.isSafeInteger(value)) this.put("i", String(value));
    else if (typeof value === "number") this.put("f", String(value));
    else if (typeof value === "string") this.put("s", value);
    else if (typeof value === "function") this.put("x", "function");
    else if (typeof value !== "object" || value === null) this.put("w", String(value));
    else if (this.depths.has(value)) this.put("r", String(this.depths.size - this.depths.get(value)));
    else this.addCompound(value);
  }

  addCompound(value) {
    if (types.isProxy(value)) return this.put("x", "Proxy");
    if (Array.isArray(value)) return this.addItems("L", "list", value, Array.prototype.values.call(value));
    if (types.isSet(value)) return this.addItems("S", "set", value, Set.prototype.values.call(value));
    if (types.isMap(value)) return this.addItems("M", "Map", value, [...Map.prototype.entries.call(value)].flat());
    if (types.isTypedArray(value)) return this.addItems("L", value[Symbol.toStringTag], value, value);
    if (types.isDate(value)) return this.put("w", `Date(${Date.prototype.toJSON.call(value)})`);
    if (types.isRegExp(value)) return this.put("w", RegExp.prototype.toString.call(value));

    const classes = classesOf(value);
    const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (tag !== "Object") return this.put("x", tag);
    if (classes.some((type) => /\.#\w/.test(Function.prototype.toString.call(type)))) {
      return this.put("x", `${classes[0].name} with private fields`);
    }
    if (classes.length === 0) return this.addItems("M", "object", value, Object.entries(value).flat());
    return this.within("O", String(classes[0].name), value, () => {
      for (const [name, field] of Object.entries(value)) {
        this.put("w", name);
        this.add(field);
      }
    });
  }

  addItems(kind, name, owner, items) {
    this.within(kind, name, owner, () => {
      for (const item of items) this.add(item);
    });
  }

  within(kind, name, owner, addContents) {
    this.put(kind, name);
    this.depths.set(owner, this.depths.size);
    addContents();
    this.depths.delete(owner);
    this.parts.push(";");
    this.size += 1;
  }
}

// Its own class first, and without Object.
function classesOf(value) {
  const classes = [];
  for (let link = Object.getPrototypeOf(value); link !== null; link = Object.getPrototypeOf(link)) {
    if (typeof link.constructor === "function" && link.constructor !== Object) classes.push(link.constructor);
  }
  return classes;
}

// Of a module's text too, as far as its top-level statements go.
function parses(text) {
  const AsyncFunction = (async () => {}).constructor;
  const plain = text
    .replace(/^\s*(?:import\b[^'"(]*|export\s*[{*][^'";]*from\s*)(['"]).*?\1/m, "")
    .replace(/^\s*export\s*(?:\{[^}]*\}|default\b)?/m, (words) => (words.endsWith("default") ? "x=" : ""))
    .replaceAll("import.meta", "x");
  try {
    AsyncFunction(plain);
    return true;
  } catch {
    return false;
  }
}

// A statement ends at a semicolon or a line feed if it parses, is not in a comment, and is not carried on.
function statementsOf(source) {
  const carriesOn = /\s*(?:(?:else|catch|finally)\b|[.,?:&|*+\-=<>{])/y;
  const startsACall = /\s*[([`]/y;
  const statements = [];
  let start = 0;
  for (const { 0: mark, index } of source.matchAll(/[;\n]/g)) {
    const text = source.slice(start, index + 1);
    carriesOn.lastIndex = startsACall.lastIndex = index + 1;
    const goesOn = carriesOn.test(source) || (mark === "\n" && startsACall.test(source));
    if (!goesOn && parses(text) && !parses(`${text} )`)) {
      statements.push(text);
      start = index + 1;
    }
  }
  return [...statements, `${source.slice(start)}\n`];
}

// The same source, on the same lines, but it goes on after a top-level statement that throws.
function withEachStatementGuarded(source) {
  const guard = (statement, number) => {
    const [comments] = statement.match(/^(?:\s|\/\/.*|\/\*[^]*?\*\/)*/);
    const code = statement.slice(comments.length);
    if (/^(?:$|(?:import|export|class|function|async\s+function)\b|["']use strict)/.test(code)) return statement;
    return `${comments}try { usboxCall.enter(${number}); ${code.replace(/^(?:const|let)\b/, "var")}} catch (error) { usboxCall.note(error); }`;
  };
  return statementsOf(source).map(guard).join("");
}

// Loads the program's sources, and keeps a way into each one's top-level scope.
class Loader {
  evaluators = new Map();
  exports = new Map();
  firstFailure = "";
  loading = 0;
  statement = -1; // The guarded one that began last.
  stalled = new Set(); // Those of the module in hand that await what never comes.

  constructor(sources) {
    this.sources = sources.map((source) => path.resolve(source));
    const loader = this;
    const compile = Module.prototype._compile;
    Module.prototype._compile = function (text, file, ...rest) {
      if (!loader.sources.includes(file)) return compile.call(this, text, file, ...rest);
      loader.loading += 1;
      try {
        return compile.call(this, loader.opened(text, file), file, ...rest);
      } catch {
        return compile.call(this, loader.opened(text, file, withEachStatementGuarded), file, ...rest);
      } finally {
        loader.loading -= 1;
      }
    };
  }

  enter(statement) {
    this.statement = statement;
    if (this.stalled.has(statement)) throw ABANDONED;
  }

  note(error) {
    if (error !== ABANDONED) this.firstFailure ||= `its top-level code raised ${textOf(error)}`;
  }

  // A function declaration is hoisted, so the way in is there even if the source returns early.
  opened(text, file, change = (source) => source) {
    const source = change(text.replace(/^\uFEFF?#!/, "//"));
    const strict = /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*["']use strict["']/.test(source) ? '"use strict"; ' : "";
    return `${strict}usboxCall.evaluators.set(${JSON.stringify(file)}, (usboxCode) => eval(usboxCode)); ${source}`;
  }

  async importModule(file, text) {
    const copy = (change, name) => {
      const beside = path.join(path.dirname(file), `.usbox-${name}-${path.basename(file)}.mjs`);
      fs.writeFileSync(beside, this.opened(text, file, change));
      return unlessStalled(import(require("node:url").pathToFileURL(beside)));
    };
    const guardedCopy = () =>
      copy(withEachStatementGuarded, `guarded${this.stalled.size}`).catch((error) => {
        if (error !== ABANDONED || this.stalled.has(this.statement)) throw error;
        this.stalled.add(this.statement);
        return guardedCopy();
      });
    this.loading += 1;
    try {
      return await copy(undefined, "whole").catch(guardedCopy);
    } finally {
      this.stalled.clear();
      this.loading -= 1;
    }
  }

  async load(file) {
    if (this.exports.has(file)) return;
    const text = fs.readFileSync(file, "utf8");
    this.exports.set(file, {});
    this.loading += 1;
    try {
      this.exports.set(file, isModule(file, text) ? await this.importModule(file, text) : require(file));
    } catch (error) {
      this.note(error);
    }
    // What follows from a top-level promise, as in `main().catch(...)`, is top-level code too.
    await new Promise(setImmediate);
    this.loading -= 1;
  }

  // Throws if a builtin would stand in for a function that the program lacks.
  refuseBuiltins(code, wanted) {
    const text = this.sources.map((file) => fs.readFileSync(file, "utf8")).join("\n");
    const isCalled = (name) => new RegExp(`(?<![.\\w$])${name}\\s*\\(`).test(code);
    const isDefined = (name) =>
      new RegExp(`\\b(?:function|class|const|let|var)[\\s*]+${name}\\b|\\b${name}\\s*=[^=]`).test(text);
    const lacking = [...wanted].filter((name) => BUILTINS.has(name) && !isDefined(name));
    const isThePrograms = (name) => !lacking.includes(name) && name in globalThis;
    const usesProgram = /\b(?:require|import|module|exports|eval)\b/.test(code) || [...wanted].some(isThePrograms);
    const name = lacking.find((builtin) => REQUIRED.includes(builtin) || (!usesProgram && isCalled(builtin)));
    if (name !== undefined) throw new ReferenceError(`${name} is not defined`);
  }

  // What a source declares or exports under a name, or all its exports if that is its own name.
  find(file, name) {
    const exported = Object(this.exports.get(file));
    try {
      const declared = this.evaluators.get(file)(name);
      if (declared !== globalThis[name]) return declared;
    } catch {
      // It declares no such name, or that is a keyword.
    }
    if (Object.hasOwn(exported, name)) return exported[name];
    if (exported.default?.name === name) return exported.default;
    return exported.name === name || path.parse(file).name === name ? exported : undefined;
  }

  // Evaluates in the first source's scope, where the names that it lacks are those of the other sources.
  async evaluatorFor(code) {
    const wanted = new Set(code.match(/(?<![.\w$])[A-Za-z_$][\w$]*/g));
    for (const own of ["require", "module", "exports", "arguments", "this", "usboxCode"]) wanted.delete(own);
    for (const file of this.sources) {
      const text = `${path.parse(file).name} ${fs.readFileSync(file, "utf8")}`;
      const mentioned = [...wanted].filter((name) => !(name in globalThis) && text.includes(name));
      if (file !== this.sources[0] && mentioned.length === 0) continue;
      await this.load(file);
      for (const name of mentioned) {
        const value = this.find(file, name);
        if (value !== undefined) globalThis[name] = value;
      }
    }
    if (this.sources.length > 0) this.refuseBuiltins(code, wanted);
    globalThis.require ??= require;
    return this.evaluators.get(this.sources[0]) ?? eval;
  }
}

// Node has nothing left to do when a module awaits an answer from the input that it was not given.
function unlessStalled(promise) {
  return new Promise((resolve, reject) => {
    const giveUp = () => setImmediate(reject, ABANDONED);
    process.once("beforeExit", giveUp);
    promise.then(resolve, reject).finally(() => process.off("beforeExit", giveUp));
  });
}

function isModule(file, text) {
  if (file.endsWith(".mjs") || !/^\s*(?:import|export)\b/m.test(text)) return file.endsWith(".mjs");
  try {
    Function(text);
    return false;
  } catch {
    return true;
  }
}

function textOf(value) {
  try {
    return String(value).slice(0, 1000);
  } catch {
    return "";
  }
}

const loader = new Loader(process.env.USBOX_SOURCES.split("\n").filter(Boolean));
const replyPath = path.resolve(".usbox-reply");
const { writeFileSync } = fs;
const exit = process.reallyExit.bind(process);
let hasBegun = false;

// Keeps the test's input and its stdout for the call, and the process alive until then.
function shieldFromTopLevelCode() {
  const guard = (owner, name, isBarred) => {
    const original = owner[name];
    owner[name] = function (...values) {
      if (loader.loading > 0 && isBarred(...values)) throw ABANDONED;
      return original.apply(this, values);
    };
  };
  const isInput = (file) => file === 0 || file === "/dev/stdin" || file === "/dev/tty";
  guard(process, "exit", () => true);
  for (const name of ["readFileSync", "readSync", "openSync"]) guard(fs, name, isInput);

  process.on("unhandledRejection", (error) => {
    if (loader.loading === 0 && error !== ABANDONED) throw error;
    loader.note(error);
  });

  const realInput = Object.getOwnPropertyDescriptor(process, "stdin").get;
  const silentInput = () => Object.assign(new (require("node:stream").PassThrough)(), { fd: 0 });
  Object.defineProperty(process, "stdin", { get: () => (loader.loading > 0 ? silentInput() : realInput()) });
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (...values) => !hasBegun || write(...values);
  process.stdout._handle?.setBlocking?.(true);
}

function reply(word, value) {
  const encoder = new Encoder();
  try {
    encoder.add(value);
  } catch (error) {
    if (error !== FULL) throw error;
  }
  writeFileSync(replyPath, `${word}\n${encoder.parts.join("")}`);
  exit(0);
}

function replyWithError(error) {
  const isError = types.isNativeError(error) || error instanceof Error;
  const message = textOf(isError ? error.message : error);
  const lines = isError ? textOf(error.stack).split("\n") : [];
  const frames = lines.filter((line) => /^\s+at /.test(line) && !line.includes("eval at "));
  const ownFrames = frames.filter((line) => line.includes(path.dirname(replyPath)) && !line.includes("usbox_call"));
  let word = hasBegun ? "raised" : "unready";
  if (ownFrames.length > 0) {
    fs.writeSync(2, `${textOf(error)}\n${ownFrames.join("\n")}\n`);
  } else if (error instanceof ReferenceError) {
    reply("missing", [loader.firstFailure, message.replace(/ is not defined$/, "")]);
  } else if (hasBegun && error instanceof TypeError && / is not a (?:function|constructor)/.test(message)) {
    word = "unfit";
  } else if (hasBegun && (error instanceof TypeError || error instanceof SyntaxError)) {
    word = "refused";
  }
  const classes = error === null || error === undefined ? [] : classesOf(error).map((type) => String(type.name));
  reply(word, [message, ...(classes.length > 0 ? classes : ["Object"])]);
}

async function main() {
  const [, setup, expression] = fs.readFileSync(".usbox-call", "utf8").split("\0");
  delete process.env.USBOX_SOURCES;
  delete process.env.USBOX_REQUIRED;
  globalThis.usboxCall = loader;
  shieldFromTopLevelCode();
  const evaluate = await loader.evaluatorFor(`${setup}\n${expression}`);
  const call = evaluate(`(async (usboxBegin) => { ${setup}\n; usboxBegin(); return (${expression}\n); })`);
  return call(() => (hasBegun = true));
}

main().then((value) => reply("returned", value), replyWithError);
