// `npm run api`: records in api/ what each package exports, so that a change to that shows in review.
// With --check it only says whether the records are up to date.
import fs from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { root } from './setup/shell.js';

/** The source of each entry point, by package and specifier. */
function entryPoints() {
  const packages = new Map([['tazza', [['tazza', join(root, 'apps/cli/src/api.ts')]]]]);
  for (const folder of fs.readdirSync(join(root, 'packages'))) {
    const manifest = JSON.parse(fs.readFileSync(join(root, 'packages', folder, 'package.json'), 'utf8'));
    if (manifest.private) continue;
    const { name, exports } = manifest;
    const entries = Object.entries(exports);
    const sourceOf = (target) => join(root, 'packages', folder, target['@tazza/source']);
    packages.set(
      folder,
      entries.map(([path, target]) => [name + path.slice(1), sourceOf(target)]),
    );
  }
  return packages;
}

const packages = entryPoints();
const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, root);
const program = ts.createProgram(
  // Every source is a root, since nothing is emitted for one that is reached only through another package.
  fileNames,
  { ...options, noEmit: false, noCheck: true, emitDeclarationOnly: true, removeComments: true },
);
const checker = program.getTypeChecker();
const emitted = new Map();

/** The statements of a source's declaration file. */
function statementsOf(source) {
  if (!emitted.has(source)) {
    const parse = (name, text) => emitted.set(source, ts.createSourceFile(name, text, options.target, true).statements);
    program.emit(source, parse, undefined, true);
  }
  return emitted.get(source);
}

function describe(exported) {
  const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  const declares = (statement) =>
    (statement.declarationList?.declarations ?? [statement]).some(({ name }) => name?.text === symbol.name);
  const text = statementsOf(symbol.declarations[0].getSourceFile())
    .filter(declares)
    .map((statement) => statement.getText().replace(/^(export )?(declare )?/, ''))
    .join('\n')
    .replace(/^ +(private (?!constructor).*|#private);\n/gm, '');
  return text && symbol.name === exported.name ? text : `// As ${exported.name}\n${text}`.trimEnd();
}

function reportOf(entries) {
  const sections = entries.map(([specifier, source]) => {
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(source)));
    const sorted = exported.sort((a, b) => (a.name < b.name ? -1 : 1));
    return `## ${specifier}\n\n\`\`\`ts\n${sorted.map(describe).join('\n')}\n\`\`\`\n`;
  });
  return ['<!-- Written by `npm run api`. -->\n', ...sections].join('\n');
}

for (const [name, entries] of packages) {
  const path = join(root, 'api', `${name}.md`);
  const report = reportOf(entries);
  if (!process.argv.includes('--check')) {
    fs.mkdirSync(join(root, 'api'), { recursive: true });
    fs.writeFileSync(path, report);
  } else if (!fs.existsSync(path) || fs.readFileSync(path, 'utf8').replaceAll('\r\n', '\n') !== report) {
    console.error(`api/${name}.md is out of date. Run "npm run api", and review the difference.`);
    process.exitCode = 1;
  }
}
