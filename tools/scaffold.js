// Writes the beginnings of a package or a native method. Each function returns the files that it wrote or changed.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { SetupError } from './setup/shell.js';

const MODEL = 'packages/wasm';

function writeAll(root, files) {
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  }
  return Object.keys(files);
}

/** The text of a file, with something added at the end of the first match of each pattern. */
function extended(root, path, ...additions) {
  return additions.reduce(
    (text, [pattern, addition]) => {
      if (!pattern.test(text)) throw new SetupError(`${path} has nothing like ${pattern}`);
      return text.replace(pattern, (found) => found + addition);
    },
    fs.readFileSync(join(root, path), 'utf8'),
  );
}

export function newPackage(root, name) {
  if (!/^[a-z][a-z\d-]*$/.test(name)) throw new SetupError('A name has small letters, digits and hyphens.');
  const folder = `packages/${name}`;
  if (fs.existsSync(join(root, folder))) throw new SetupError(`${folder} exists.`);
  const model = JSON.parse(fs.readFileSync(join(root, MODEL, 'package.json'), 'utf8'));
  const manifest = { ...model, name: `@tazza/${name}`, description: '', exports: { '.': model.exports['.'] } };
  return writeAll(root, {
    [`${folder}/package.json`]: `${JSON.stringify({ ...manifest, dependencies: {}, devDependencies: undefined }, null, 2)}\n`,
    [`${folder}/tsconfig.json`]: fs.readFileSync(join(root, MODEL, 'tsconfig.json')),
    [`${folder}/README.md`]: `# @tazza/${name}\n`,
    [`${folder}/src/index.ts`]: `export const NAME = '${name}';\n`,
    [`${folder}/test/index.test.js`]: `import { expect, test } from 'vitest';
import { NAME } from '../src/index.ts';

test('has its name', () => {
  expect(NAME).toBe('${name}');
});
`,
    '.dependency-cruiser.js': extended(root, '.dependency-cruiser.js', [/const LAYERS = \{\n/, `  '${name}': [],\n`]),
  });
}

async function nativeMethodsOf(className) {
  const { importSource } = await import('./import-source.js');
  const { testJdk } = await import('./test-jdk.js');
  const source = (path) => importSource(new URL(`../packages/${path}`, import.meta.url));
  const { Access, parseClass, parseMethodDescriptor } = await source('classfile/src/index.ts');
  const { JImage } = await source('loader/src/sources/jimage.ts');
  const { openFile } = await source('loader/src/node/index.ts');
  const image = new JImage(openFile(join(testJdk(), 'lib/modules')));
  const found = image.find(className);
  image.close();
  if (!found) throw new SetupError(`The JDK has no class ${className}.`);
  return parseClass(found.bytes)
    .methods.filter(({ accessFlags }) => accessFlags & Access.Native)
    .map(({ name, descriptor, accessFlags }) => ({
      name,
      descriptor,
      isStatic: (accessFlags & Access.Static) !== 0,
      ...parseMethodDescriptor(descriptor),
    }));
}

function stubOf(className, { name, descriptor, isStatic, parameters, returnType }) {
  const typeOf = (type) => ({ J: 'bigint', V: 'void' })[type] ?? 'number';
  const declared = parameters.map((type, i) => `_arg${i}: ${typeOf(type)}`);
  const all = ['_vm', ...(isStatic ? [] : ['_self: number']), ...declared].join(', ');
  return `    '${name}${descriptor}'(${all}): ${returnType === 'Z' ? 'boolean' : typeOf(returnType)} {
      throw langError('UnsatisfiedLinkError', '${className}.${name} is not implemented');
    },`;
}

export async function newNative(root, binaryName, methodName) {
  const className = binaryName.replaceAll('.', '/');
  const natives = await nativeMethodsOf(className);
  const methods = natives.filter(({ name }) => name === methodName);
  if (methods.length === 0) {
    const others = [...new Set(natives.map(({ name }) => name))].join(', ') || 'none';
    throw new SetupError(`${binaryName} has no native method ${methodName}. It has: ${others}`);
  }
  const words = `${className.split('/').pop()} ${methodName}`.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+/g);
  const file = `${words.join('-').toLowerCase()}.ts`;
  const table = `${file.slice(0, -'.ts'.length).replace(/-(.)/g, (_, letter) => letter.toUpperCase())}Natives`;
  const [path, index] = [file, 'index.ts'].map((name) => `packages/natives/src/core/${name}`);
  if (fs.existsSync(join(root, path))) throw new SetupError(`${path} exists.`);
  return writeAll(root, {
    [path]: `import { langError } from '@tazza/loader';
import type { NativeTable } from '@tazza/runtime';

export const ${table}: NativeTable = {
  '${className}': {
${methods.map((method) => stubOf(className, method)).join('\n')}
  },
};
`,
    [index]: extended(
      root,
      index,
      [/^import .*\n(?=\n)/m, `import { ${table} } from './${file}';\n`],
      [/const coreNatives\b.* = \[\n/, `  ${table},\n`],
    ),
  });
}
