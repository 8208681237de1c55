import js from "@eslint/js";
import globals from "globals";

const fromBuild = { ASSETS: "readonly", SHELL: "readonly", wasm_bindgen: "readonly" };

export default [
  { ignores: ["dist", "target"] },
  js.configs.recommended,
  { files: ["www/**/*.js"], languageOptions: { globals: { ...globals.browser, ...fromBuild } } },
  // These run in Node.js, and hand functions to a browser.
  { files: ["{tests,benches,tools}/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
