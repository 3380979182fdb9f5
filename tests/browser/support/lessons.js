// The stages of www/lessons, read apart from the build, with the lines that only tests use.
import { readFileSync, readdirSync } from "node:fs";
import { ROOT } from "./harness.js";

export const STAGES = readdirSync(`${ROOT}www/lessons`).sort().flatMap((file) =>
  readFileSync(`${ROOT}www/lessons/${file}`, "utf8").split("\n## ").slice(1).map((source, index) => {
    const fields = (key) => source.split("\n").filter((line) => line.startsWith(`${key}:`)).map((line) => line.slice(key.length + 1).trim());
    return {
      lesson: file.replace(/^[\d-]+|\.md$/g, ""),
      stage: index + 1,
      answer: fields("answer")[0],
      tries: fields("try").map((line) => line.split(" => ")),
    };
  }));
