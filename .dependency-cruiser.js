// The layering check: `pnpm layering`.

const NATIVES = ['classfile', 'heap-gc', 'loader', 'runtime'];

/** What each package may import. `vm` may import all of them. */
const LAYERS = {
  classfile: [],
  wasm: [],
  verifier: ['classfile'],
  'heap-gc': ['wasm'],
  loader: ['classfile', 'verifier', 'heap-gc'],
  runtime: ['classfile', 'heap-gc', 'loader'],
  interpreter: ['classfile', 'wasm', 'heap-gc', 'loader', 'runtime'],
  jit: ['classfile', 'wasm', 'heap-gc', 'loader', 'runtime', 'interpreter'],
  natives: NATIVES,
  jni: NATIVES,
  'jdk-shim': [...NATIVES, 'natives'],
  inspect: NATIVES,
  jdwp: ['inspect'],
};

const NODE_FOLDER = '^packages/[^/]+/src/node/';

const rules = [
  ...Object.entries(LAYERS).map(([name, allowed]) => ({
    name: `layer-${name}`,
    from: { path: `^packages/${name}/` },
    to: { path: '^(packages|apps)/', pathNot: `^packages/(${[name, ...allowed].join('|')})/` },
  })),
  {
    name: 'package-has-no-layer',
    from: { path: '^packages/', pathNot: `^packages/(vm|${Object.keys(LAYERS).join('|')})/` },
    to: {},
  },
  {
    name: 'jit-takes-only-semantics',
    from: { path: '^packages/jit/' },
    to: { path: '^packages/interpreter/', pathNot: '^packages/interpreter/src/semantics' },
  },
  {
    name: 'entry-points-only',
    from: { path: '^((?:packages|apps)/[^/]+)/' },
    to: { dependencyTypes: ['local'], pathNot: '^$1/' },
  },
  {
    name: 'builtins-only-in-node-folder',
    from: { path: '^packages/', pathNot: NODE_FOLDER },
    to: { dependencyTypes: ['core'] },
  },
  { name: 'node-folder-stays-apart', from: { path: '^packages/', pathNot: NODE_FOLDER }, to: { path: NODE_FOLDER } },
  // `vite/client` is only types, which the type check finds.
  { name: 'unresolved', from: {}, to: { couldNotResolve: true, pathNot: '^vite/client$' } },
];

export default {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['@tazza/source', 'import', 'default'] },
  },
};
