import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['**/dist', '**/.turbo', '.cache', 'packages/*/java/*.js']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, WebAssembly: 'readonly' } },
    rules: {
      // A native that may block is a generator, whether or not this one does.
      'require-yield': 'off',
      'no-duplicate-imports': 'error',
      eqeqeq: ['error', 'smart'],
      'max-lines': ['error', 600],
      'no-warning-comments': ['error', { terms: ['todo', 'fixme'] }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', varsIgnorePattern: '^_' }],
    },
  },
  { files: ['apps/web/**', 'examples/vite/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['apps/cli/bin/*.js', 'apps/java/**/*.js', '**/*.cjs'],
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['{apps,packages}/*/src/**/*.{ts,tsx}'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
);
