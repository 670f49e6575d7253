// Writes the beginnings of a package or a native method. Each function returns the files that it wrote or changed.
import fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { SetupError } from './setup/shell.js';

const MODEL = 'packages/wasm';
const LAYERS = '.dependency-cruiser.js';
const DECLARATIONS = 'packages/natives/src/declarations.ts';
/** The packages that supply library methods. */
const SUPPLIERS = ['natives', 'management', 'jdk-shim', 'jni'];

const read = (root, path) => fs.readFileSync(join(root, path), 'utf8');

function writeAll(root, files) {
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  }
  return Object.keys(files);
}

/** The text of the file at `path`, with `addition` after the first match of `pattern`. */
function extended(path, text, pattern, addition) {
  if (!pattern.test(text)) throw new SetupError(`${path} has nothing like ${pattern}`);
  return text.replace(pattern, (found) => found + addition);
}

/** A module's text, such that it imports the value `name`. */
function importing(text, name, specifier) {
  const imports = [...text.matchAll(/^import (type )?\{([^}]*)\} from '([^']+)';\n/gm)];
  const same = imports.find((found) => found[3] === specifier);
  const others = (same?.[2].match(/[\w$][^,\n]*[\w$]/g) ?? []).map((other) => (same[1] ?? '') + other);
  const line = `import { ${[...new Set([...others, name])].join(', ')} } from '${specifier}';\n`;
  if (same) return text.replace(same[0], () => line);
  const order = (from) => (from.startsWith('.') ? `1${from}` : `0${from}`);
  const last = imports.at(-1);
  const at =
    imports.find((found) => order(found[3]) > order(specifier))?.index ?? (last ? last.index + last[0].length : 0);
  return text.slice(0, at) + line + text.slice(at);
}

export function newPackage(root, name) {
  if (!/^[a-z][a-z\d-]*$/.test(name)) throw new SetupError('A name has small letters, digits and hyphens.');
  const folder = `packages/${name}`;
  if (fs.existsSync(join(root, folder))) throw new SetupError(`${folder} exists.`);
  const model = JSON.parse(read(root, `${MODEL}/package.json`));
  const manifest = { ...model, name: `@tazza/${name}`, description: '', exports: { '.': model.exports['.'] } };
  return writeAll(root, {
    [`${folder}/package.json`]: `${JSON.stringify({ ...manifest, dependencies: {}, devDependencies: undefined }, null, 2)}\n`,
    [`${folder}/tsconfig.json`]: read(root, `${MODEL}/tsconfig.json`),
    [`${folder}/README.md`]: `# @tazza/${name}

Say here what the package does. CI installs it alone and runs this first program, which must print something.

\`\`\`js
import { greet } from '@tazza/${name}';

console.log(greet('world')); // Hello, world
\`\`\`

| File in \`src/\` | Its job |
| --- | --- |
| \`index.ts\` | The public API |
| \`greet.ts\` | An example, to replace |
`,
    [`${folder}/src/index.ts`]: `export { greet } from './greet.ts';\n`,
    [`${folder}/src/greet.ts`]: `/** A greeting for \`name\`. */
export function greet(name: string): string {
  if (typeof name !== 'string') throw new TypeError("expected a name, such as 'world'");
  return \`Hello, \${name}\`;
}
`,
    [`${folder}/test/greet.test.js`]: `import { expect, test } from 'vitest';
import { greet } from '../src/index.ts';

test('greets by name', () => {
  expect(greet('world')).toBe('Hello, world');
});

test('says what it expected', () => {
  expect(() => greet(1)).toThrow(new TypeError("expected a name, such as 'world'"));
});
`,
    // There it may come to import any part of the VM, and `vm` may import it.
    [LAYERS]: extended(LAYERS, read(root, LAYERS), /^(?= {2}vm: \[)/m, `  '${name}': [],\n`),
  });
}

/** The native methods that a class has in the newest JDK, and whether the VM declares each. */
async function nativeMethodsOf(className) {
  const { Access, declarations, JImage, openFile, parseClass, parseMethodDescriptor } =
    await import('./native-coverage/sources.js');
  const { testJdk } = await import('./test-jdk.js');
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
      parameters: parseMethodDescriptor(descriptor).parameters,
      isDeclared: declarations.some(({ method }) => method === `${className}.${name}${descriptor}`),
    }));
}

function stubOf(className, { name, descriptor, isStatic, parameters }) {
  const names = ['_vm', ...(isStatic ? [] : ['_self']), ...parameters.map((_, i) => `_arg${i}`)];
  return `  '${isStatic ? 'static ' : ''}${name}${descriptor}': {
    throws(${names.join(', ')}) {
      throw langError('UnsatisfiedLinkError', '${className}.${name} is not implemented');
    },
  },
`;
}

/** The file that declares methods of this class and no other with them, and a pattern for where those start. */
function findDeclaration(root, className) {
  const start = new RegExp(`libraryClass\\(\\s*'${className.replaceAll('$', '\\$')}',\\s*\\{\\n?`);
  const path = SUPPLIERS.map((name) => `packages/${name}/src`)
    .filter((folder) => fs.existsSync(join(root, folder)))
    .flatMap((folder) => fs.readdirSync(join(root, folder), { recursive: true }).map((file) => `${folder}/${file}`))
    .find((file) => file.endsWith('.ts') && start.test(read(root, file)));
  return path && { path, start };
}

/** Declares the class in the folder of its package, in the file that is named after it or its outer class. */
function withNewClass(root, className, stubs) {
  const wordsOf = (name) => name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+/g).map((word) => word.toLowerCase());
  const file = `${posix.dirname(className)}/${wordsOf(posix.basename(className).split('$')[0]).join('-')}.ts`;
  const path = posix.join(posix.dirname(DECLARATIONS), file);
  const before = fs.existsSync(join(root, path)) ? read(root, path) : '';
  const list = read(root, DECLARATIONS);
  // Two classes may have one simple name. The package then tells them apart.
  const name = [posix.basename(className), className]
    .map((text) => `${wordsOf(text).join('-')}-methods`.replace(/-(.)/g, (_, letter) => letter.toUpperCase()))
    .find((candidate) => !new RegExp(`\\b${candidate}\\b`).test(before + list));
  const text = `${before}\nexport const ${name} = libraryClass('${className}', {\n${stubs}});\n`;
  const listed = extended(DECLARATIONS, list, /const natives\b.* = \[\n[^]*?^(?=\])/m, `  ${name},\n`);
  return {
    [path]: importing(importing(text, 'langError', '@tazza/loader'), 'libraryClass', '@tazza/runtime'),
    [DECLARATIONS]: importing(listed, name, `./${file}`),
  };
}

/** Declares each overload that is not yet declared, beside the other methods of its class if there are any. */
export async function newNative(root, binaryName, methodName) {
  const className = binaryName.replaceAll('.', '/');
  const natives = await nativeMethodsOf(className);
  const named = natives.filter(({ name }) => name === methodName);
  if (named.length === 0) {
    const others = [...new Set(natives.map(({ name }) => name))].join(', ') || 'none';
    throw new SetupError(`${binaryName} has no native method ${methodName}. It has: ${others}`);
  }
  const known = findDeclaration(root, className);
  const stubs = named.flatMap((method) => (method.isDeclared ? [] : stubOf(className, method))).join('');
  if (stubs === '')
    throw new SetupError(`${binaryName}.${methodName} is declared already${known ? `. See ${known.path}` : ''}.`);
  if (!known) return writeAll(root, withNewClass(root, className, stubs));
  const text = extended(known.path, read(root, known.path), known.start, stubs);
  return writeAll(root, { [known.path]: importing(text, 'langError', '@tazza/loader') });
}
