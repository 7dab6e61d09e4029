// Drives the Node client, as tests/clients/driver.py describes.
import { createInterface } from "node:readline";

import * as saltern from "../../../client/node/dist/index.js";

const [address, timeoutMs, ca, cert, key, serverName] = process.argv.slice(2);
const client = new saltern.Client({
  address,
  timeoutMs: Number(timeoutMs),
  tls: ca && { ca, cert, key, serverName },
});
const kinds = new Map([
  [saltern.InvalidRequestError, "invalid"],
  [saltern.RefusedError, "refused"],
  [saltern.UnavailableError, "unavailable"],
  [saltern.SalternError, "other"],
]);

async function answer(operation, password, stored, width) {
  const options = { maxHashLength: Number(width) };
  try {
    if (operation === "hash") return ["hash", await client.hash(password, options)];
    let upgraded = "";
    if (operation === "verify") options.onUpgrade = (hash) => (upgraded = hash);
    const match = await client.verify(password, stored || null, options);
    return [match ? "match" : "mismatch", upgraded];
  } catch (error) {
    if (!kinds.has(error.constructor)) throw error;
    return [kinds.get(error.constructor), error.reason ?? ""];
  }
}

createInterface({ input: process.stdin }).on("line", async (line) => {
  const [number, ...request] = line.split("\t");
  for (let left = Number(request.pop()); left > 1; left--) await answer(...request);
  console.log([number, ...(await answer(...request))].join("\t"));
});
