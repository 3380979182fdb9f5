// What dist/mcmc-lab.js holds, and how it is unpacked.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT, startForTests } from "./support/harness.js";

const site = await startForTests();
const script = readFileSync(`${ROOT}dist/mcmc-lab.js`, "utf8");
const { instance } = await WebAssembly.instantiate(Buffer.from(script.match(/const WASM = "(.*)"/)[1], "base64"));
const { memory, unpack, size } = instance.exports;
const wasm = Buffer.from(memory.buffer, unpack(), size());
// The optimiser drops the names of functions.
const isOptimised = WebAssembly.Module.customSections(await WebAssembly.compile(wasm), "name").length === 0;

test("the script is at most 500,000 bytes gzipped", { skip: !isOptimised && "built without wasm-opt" }, () => {
  const { length } = gzipSync(script);
  assert.ok(length <= 500_000, `${length} bytes`);
});

test("the script names no source file of the machine that built it", () => {
  assert.deepEqual(`${script}${wasm.toString("latin1")}`.match(/[/\\][\w-]+\.rs\0/g), null);
});

test("the script starts in a browser that lacks Uint8Array.fromBase64", async () => {
  const page = await site.open("?paused&at=100", { init: "delete Uint8Array.fromBase64" });
  assert.equal(await page.evaluate(() => Uint8Array.fromBase64), undefined);
  assert.ok(await page.evaluate(() => lab.stats().evaluations >= 100));
});
