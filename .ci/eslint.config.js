import js from "@eslint/js";
import globals from "globals";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default [
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      "curly": ["error", "multi-line"],
      "eqeqeq": "error",
      "max-len": ["error", { code: 100 }],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-restricted-properties": ["error", ...markupSinks.map((property) => ({
        property,
        message: "Names and chat must stay text: use textContent or append.",
      }))],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["client/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      // iOS 15 lacks these. What it lacks of the language is left out of tsconfig.json's "lib".
      "no-restricted-globals": ["error", "BroadcastChannel", "structuredClone"],
    },
  },
  { files: ["client/class/page/editor.js"], languageOptions: { globals: { CodeMirror: false } } },
  {
    files: ["tests/page/person.js"],
    languageOptions: { globals: globals.browser, sourceType: "script" },
  },
  { ignores: ["client/**", "tests/page/person.js"], languageOptions: { globals: globals.node } },
];
