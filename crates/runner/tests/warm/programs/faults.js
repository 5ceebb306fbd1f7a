// Misbehaves as its input says, or else echoes it.
const word = require("fs").readFileSync(0, "utf8");
const kept = [];
if (word === "crash") null.x;
if (word === "abort") Promise.reject(new Error());
if (word === "exit") process.exit(3);
while (word === "spin");
if (word === "sleep") setTimeout(() => {}, 60000);
if (word === "flood") console.log("twenty bytes of text\n".repeat(1000000));
if (word === "memory") for (let i = 0; i < 400; i++) kept.push(Buffer.alloc(1 << 20, 1));
console.log(word);
