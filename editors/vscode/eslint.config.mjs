// For all the JavaScript and TypeScript of the repository: run ESLint from its root.
import js from '@eslint/js';
import typescript from 'typescript-eslint';

const node = Object.fromEntries(
  ['console', 'process', 'require', 'exports', 'setTimeout'].map((name) => [name, 'readonly']),
);

export default typescript.config(
  js.configs.recommended,
  { files: ['**/*.{js,mjs,cjs}'], languageOptions: { globals: node } },
  { files: ['**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['editors/vscode/src/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }] },
  },
);
