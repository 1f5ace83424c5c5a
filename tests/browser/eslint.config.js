// Paths are from the top of the repository, where `run` starts ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["src/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["web/script/*.js"], languageOptions: { globals: { ...globals.browser, WORKER_SOURCE: "readonly" } } },
  { files: ["web/*.js"], languageOptions: { globals: globals.node } },
  // Tests run in Node, and hand functions to the browser.
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
