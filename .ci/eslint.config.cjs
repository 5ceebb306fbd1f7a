// For .ci/javascript, which sets NODE_PATH.
const { configs } = require("@eslint/js");
const globals = require("globals");

const pages = ["**/templates/**/*.js"];

module.exports = [
  configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
  { ignores: pages, languageOptions: { globals: globals.node } },
  { files: pages, languageOptions: { sourceType: "script", globals: globals.browser } },
];
