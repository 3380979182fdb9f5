// A seed's draws are a promise to users. A hash in draws.json changes only with a note in CHANGELOG.md.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fingerprints } from "./support/fingerprint.js";
import { startForTests } from "./support/harness.js";

const site = await startForTests();

test("released links keep their draws", async () => {
  const pinned = JSON.parse(readFileSync(new URL("draws.json", import.meta.url), "utf8"));
  const page = await site.embed("");
  assert.deepEqual(await page.evaluate(fingerprints, Object.keys(pinned)), pinned);
});
