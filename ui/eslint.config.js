// Paths are from the top of the project, so that the window's tests are covered too.

import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["ui/dist", "ui/src/bindings.ts"] },
  js.configs.recommended,
  { files: ["tests/window/**/*.mts"], extends: [ts.configs.recommended] },
  {
    files: ["ui/src/**/*.{ts,tsx}"],
    extends: [ts.configs.recommendedTypeChecked],
    plugins: { "react-hooks": hooks },
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector:
            ":matches(Identifier, JSXIdentifier)[name=/^(dangerouslySetInner|inner|outer|insertAdjacent)HTML$/]",
          message: "Text from a library or a command is only ever rendered as text.",
        },
      ],
    },
  },
);
