// Counts distinct words in an object, which has some keys from the start.
const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).slice(1);
const seen = {};
let count = 0;
for (const word of words) {
  if (!seen[word]) count++;
  seen[word] = true;
}
console.log(count);
