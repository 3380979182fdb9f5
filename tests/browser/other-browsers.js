// Checks the pinned draws in a browser that Playwright does not drive. For example:
//   node tests/browser/other-browsers.js firefox --headless
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { fingerprints } from "./support/fingerprint.js";
import { SCRIPT, notes, serve } from "./support/harness.js";

const pinned = JSON.parse(readFileSync(new URL("draws.json", import.meta.url), "utf8"));
const host = await serve();
const address = host.add(notes(`${SCRIPT}<mcmc-lab></mcmc-lab><script>
  (${fingerprints})(${JSON.stringify(Object.keys(pinned))}).catch(String)
    .then((found) => fetch("report?found=" + encodeURIComponent(JSON.stringify(found))));
</script>`));
const [program, ...options] = process.argv.slice(2);
const browser = spawn(program, [...options, address], { stdio: "ignore", detached: true });
try {
  const found = await new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("the browser did not report within a minute")), 60000).unref();
    host.server.on("request", ({ url }) => url.includes("report?") && resolve(JSON.parse(new URL(url, address).searchParams.get("found"))));
  });
  assert.deepEqual(found, pinned);
  console.log(`${program} gives the pinned draws for all ${Object.keys(pinned).length} links`);
} finally {
  process.kill(-browser.pid);
  host.close();
}
