// Finds Chromium. Run as a program, it fails if there is none.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function findChromium() {
  const known = [process.env.CHROMIUM, onPath("chromium", "chromium-browser", "google-chrome"), chromium.executablePath()];
  return known.find((path) => path && existsSync(path));
}

if (process.argv[1] === fileURLToPath(import.meta.url) && !findChromium()) process.exit(1);
