// Runs the main browser tests in Firefox and in WebKit, or in the one that is named.
import { run } from "node:test";
import { ROOT } from "../browser/support/harness.js";

const EVERYWHERE = ["draws", "page", "formula", "teaching", "guest"];
// The WebKit adapter has no frames or downloads, and neither driver can ask for print media.
const FILES = { firefox: [...EVERYWHERE, "share", "embedding", "checking", "course"], webkit: EVERYWHERE };

for (const browser of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FILES)) {
  process.env.TEST_BROWSER = browser;
  const counts = { passed: 0, failed: 0, skipped: 0 };
  const files = FILES[browser].map((name) => `${ROOT}tests/browser/${name}.test.js`);
  // Node counts a test that skips itself half-way as failed, so the counting is done here.
  for await (const { type, data } of run({ files, concurrency: 1 })) {
    if (type !== "test:pass" && type !== "test:fail") continue;
    const outcome = data.skip ? "skipped" : type === "test:pass" ? "passed" : "failed";
    counts[outcome]++;
    if (outcome !== "passed") console.log(`${browser}, ${outcome}: ${data.name}:`, data.skip ?? data.details.error.cause);
  }
  console.log(`${browser}: ${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
  if (counts.failed || !counts.passed) process.exitCode = 1;
}
