// Prints the sum of the numbers after the first, in the way that its argument names.
const fs = require("fs");
const readline = require("readline");
const sum = (text) => String(text).trim().split(/\s+/).slice(1).reduce((a, b) => a + +b, 0);
const all = () => sum(fs.readFileSync(0, "utf8"));
function lines(input, then) {
  const seen = [];
  readline.createInterface({ input, output: process.stdout }).on("line", (it) => seen.push(it)).on("close", () => then(sum(seen.join(" "))));
}
const idioms = {
  descriptor: () => console.log(all(), fs.readFileSync(0).length),
  device: () => console.log("%d", sum(fs.readFileSync("/dev/stdin")), fs.readFileSync("/dev/stdin", "latin1").length),
  bytes() {
    let text = "";
    for (const byte = Buffer.alloc(1); fs.readSync(process.stdin.fd, byte, 0, 1); ) text += byte;
    fs.writeSync(1, sum(text) + "\n");
  },
  opened() {
    const buffer = Buffer.alloc(999);
    console.log(sum(buffer.toString("utf8", 0, fs.readSync(fs.openSync("/dev/stdin", "rs"), buffer))));
  },
  to_device: () => fs.writeFileSync("/dev/stdout", `${all()}`),
  events: () => lines(process.stdin, (it) => { console.log(it); process.exit(); }),
  file_stream: () => lines(fs.createReadStream("/dev/stdin"), console.log),
  early_close() {
    const reader = readline.createInterface(process.stdin);
    reader.on("line", (line) => { console.log(line); reader.close(); });
  },
  exit_at_a_line: () => readline.createInterface(process.stdin).on("line", (line) => { console.log(line); process.exit(4); }),
  question() {
    const reader = readline.createInterface({ input: process.stdin, output: process.stdout });
    reader.question("n? ", (n) => reader.question("a? ", (a) => console.log(sum(`${n} ${a}`))));
  },
  async for_await() {
    let text = "";
    for await (const line of readline.createInterface({ input: process.stdin })) text += line + " ";
    process.stdout.write(sum(text) + "\n");
  },
  async chunks() {
    const chunks = [];
    for await (const chunk of process.stdin) chunks.push(chunk);
    console.log(sum(Buffer.concat(chunks)));
  },
  data() {
    let text = "";
    process.stdin.resume();
    process.stdin.setEncoding("utf8");
    process.on("SIGINT", () => process.exit());
    process.stdin.on("data", (it) => (text += it)).on("end", () => console.log(sum(text)));
  },
  readable: () => process.stdin.on("readable", () => { for (let it; (it = process.stdin.read()); ) console.log(sum(it)); }),
  pipe: () => process.stdin.pipe(process.stdout),
  callback: () => fs.readFile(0, (_, text) => console.log(sum(text))),
  promise: () => fs.promises.readFile("/dev/stdin", "utf8").then(sum).then(console.log),
  order() {
    const interval = setInterval(() => { console.log("interval"); clearInterval(interval); }, 1);
    Promise.resolve().then(() => console.log("promise"));
    process.nextTick(() => console.log("tick"));
    console.log(all(), require.main === module, this === idioms, [new Map([[1, 2n]])]);
  },
  exit_code() { console.error("note"); console.log(all()); process.exitCode = 259; },
  exit_hook() {
    process.on("exit", (code) => { console.log(all(), code); process.exitCode = 7; setTimeout(() => console.log("never")); });
  },
  caught_exit() {
    Promise.resolve().then(() => console.log("never"));
    setTimeout(() => console.log("never"), 60000);
    try { console.log(all()); process.exit(2); } catch { console.log("caught"); } finally { console.log("finally"); }
  },
  async exit_later() { await null; console.log(all()); process.exit(0); },
  throws() { console.log(all()); setImmediate(() => console.log("never")); null.x; },
  async rejects() { console.log(all()); await null; throw new Error("no"); },
  weak_timer() { console.log(all()); setTimeout(() => console.log("never"), 60000).unref(); },
  corked() { process.stdout.write(`${all()}`); process.stdout.cork(); process.stdout.write("never"); },
  ended: () => process.stdout.end(`${all()}`),
  patches() {
    console.log(all(), typeof leaked, [].last, Math.max(1, 2), RegExp.$1 === "a", process.env.SEEN, fs.seen);
    leaked = Array.prototype.last = Object.prototype.extra = process.env.SEEN = fs.seen = /(a)/.test("a");
    Math.max = Array.prototype.push = console.log = process.stdout.write = () => 0;
    delete globalThis.parseInt;
    Buffer = null;
  },
  settings() {
    console.log(all(), Array(101).fill(0).map(String).slice(0, 3), performance.now() >= 0);
    require("util").inspect.defaultOptions.maxArrayLength = 1;
  },
  file() { console.log(all(), fs.existsSync("left")); fs.writeFileSync("left", ""); },
  // The host imitates none of these.
  racing_timer() { lines(process.stdin, console.log); setImmediate(() => {}); },
  other_module() { try { require("v8"); } catch {} console.log(all()); },
  unnamed() {
    const shared = Object.getPrototypeOf([].values());
    console.log(all(), (shared.runs = (shared.runs ?? 0) + 1));
  },
  counted: () => console.count(all()),
  frozen: () => console.log(all(), Object.isFrozen(Math), Object.freeze(Math).E),
};
idioms[process.argv[2]]();
