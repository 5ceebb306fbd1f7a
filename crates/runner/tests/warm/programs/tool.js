// Prints its arguments and its file "given", writes "notes/left" for some, and exits with a code.
const fs = require("fs");
console.log([...process.argv.slice(2), fs.readFileSync("given")].join("\n"));
process.exitCode = Number(process.argv[2]);
if (process.exitCode % 3) fs.appendFileSync("notes/left", `${process.exitCode}\n`);
