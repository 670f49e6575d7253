// Bundles the embedding API, with its declarations and source map: node build-api.js [FOLDER].
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import ts from 'typescript';

const here = fileURLToPath(new URL('.', import.meta.url));
const folder = resolve(process.argv[2] ?? join(here, 'dist'));
/** As long as the hash that replaces it, so that the source map stays right. */
const PLACEHOLDER = '@tazza-build-id@';

function declarationsOf(path) {
  const { outputText, diagnostics } = ts.transpileDeclaration(fs.readFileSync(join(here, path), 'utf8'), {
    reportDiagnostics: true,
  });
  if (diagnostics.length > 0)
    throw new Error(`${path}: ${ts.flattenDiagnosticMessageText(diagnostics[0].messageText)}`);
  return outputText;
}

const { outputFiles } = await build({
  absWorkingDir: here,
  entryPoints: ['src/api.ts'],
  outfile: join(folder, 'api.mjs'),
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  conditions: ['@tazza/source'],
  external: ['koffi'],
  define: { TAZZA_BUILD_ID: JSON.stringify(PLACEHOLDER) },
  // For the libraries that are CommonJS.
  banner: {
    js: `import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);`,
  },
  minifySyntax: true,
  legalComments: 'eof',
  sourcemap: true,
  write: false,
}).catch((error) => {
  if (!error.errors) throw error;
  process.exit(1); // esbuild has printed them.
});

const [code, map] = ['.mjs', '.map'].map((end) => outputFiles.find(({ path }) => path.endsWith(end)).text);
const id = createHash('sha256').update(code).digest('hex').slice(0, PLACEHOLDER.length);
const own = declarationsOf('src/api.ts').replace(/^.* from '@tazza\/vm\/embed';\n/gm, '');
const files = {
  'api.d.mts': declarationsOf('../../packages/vm/src/embed/api.ts') + own,
  'api.mjs.map': map,
  'api.mjs': code.replaceAll(PLACEHOLDER, id),
};
fs.mkdirSync(folder, { recursive: true });
for (const [name, text] of Object.entries(files)) {
  const temporary = join(folder, `.${process.pid}.tmp`);
  fs.writeFileSync(temporary, text);
  fs.renameSync(temporary, join(folder, name));
}
