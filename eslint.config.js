import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["build*/"] },
    js.configs.recommended,
    { rules: { "eqeqeq": "error", "no-var": "error", "prefer-const": "error" } },
    {
        files: ["server/web/**"],
        languageOptions: { globals: { ...globals.browser, CodeMirror: "readonly" } },
        rules: {
            "no-eval": "error",
            "no-implied-eval": "error",
            // Users' text must stay text.
            "no-restricted-properties": ["error", { property: "innerHTML" },
                { property: "outerHTML" }, { property: "insertAdjacentHTML" }],
        },
    },
    {
        // Tests run in Node, and hand some of their functions to a browser.
        files: ["tests/**", "docs/**"],
        languageOptions: { globals: { ...globals.node, ...globals.browser } },
    },
];
