// `digits.js` as an ES module, which a host must compile again for each case.
import { readFileSync } from "node:fs";

function solve([text, , ...broken]) {
  const n = Number(text);
  const working = [..."0123456789"].filter((digit) => !broken.includes(digit));
  if (working.length === 0) return Math.abs(n - 100);
  const [low, high] = [working[0], working.at(-1)];
  const channels = working.slice(0, 2).map((digit) => digit + low.repeat(text.length));
  if (text.length > 1) channels.push(high.repeat(text.length - 1));
  for (let i = 0; i < text.length; i++) {
    for (const digit of working) {
      for (const fill of [low, high]) channels.push((text.slice(0, i) + digit).padEnd(text.length, fill));
    }
    if (broken.includes(text[i])) break;
  }
  return Math.min(Math.abs(n - 100), ...channels.map((it) => it.length + Math.abs(it - n)));
}

console.log(solve(readFileSync(0, "utf8").trim().split(/\s+/)));
