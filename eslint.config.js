import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", "examples/**/mcmc-lab.js"] },
  js.configs.recommended,
  { files: ["www/*.js", "tests/bench/baseline.js", "tests/bench/probes.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  // Tests run in Node, and hand functions to the page, where `lab` is the first element.
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser, lab: "readonly" } } },
];
