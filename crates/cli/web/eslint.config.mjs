import css from "@eslint/css";
import js from "@eslint/js";
import html from "@html-eslint/eslint-plugin";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["vendor/codemirror.js"] },
  {
    files: ["*.css"],
    plugins: { css },
    language: "css/css",
    rules: {
      ...css.configs.recommended.rules,
      // `hidden` must win over every `display`.
      "css/no-important": "off",
      "css/use-baseline": ["error", { allowProperties: ["resize"] }],
    },
  },
  {
    files: ["*.html"],
    plugins: { html },
    language: "html/html",
    // Layout is left to Prettier.
    rules: Object.fromEntries(
      [
        "no-duplicate-attrs",
        "no-duplicate-id",
        "no-obsolete-tags",
        "require-doctype",
        "require-img-alt",
        "require-lang",
        "require-title",
      ].map((rule) => [`html/${rule}`, "error"]),
    ),
  },
  {
    files: ["**/*.js", "**/*.mjs"],
    languageOptions: { globals: globals.browser },
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: "error",
      "no-eval": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Users' text must stay text." })),
      ],
    },
  },
  { files: ["static/*.js"], languageOptions: { globals: { EDITION: false, FILES: false, wasm_bindgen: false } } },
  { files: ["test/**", "vendor/*.mjs"], languageOptions: { globals: globals.node } },
];
