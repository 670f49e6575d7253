import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../setup/shell.js';

test('the layering check finds each kind of breach, and no other', () => {
  const folder = mkdtempSync(join(tmpdir(), 'tazza-layers-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = {
    'classfile/index.js': '',
    'classfile/src/upward.js': "import '@tazza/loader';",
    'loader/index.js': '',
    'loader/src/fine.js': "import '@tazza/classfile';",
    'loader/src/deep.js': "import '../../classfile/src/upward.js';",
    'loader/src/hen.ts': "import type { Egg } from './egg.ts'; export type Hen = Egg[];",
    'loader/src/egg.ts': "import type { Hen } from './hen.ts'; export type Egg = { hen: Hen };",
    'loader/src/builtin.js': "import 'node:fs';",
    'loader/src/leak.js': "import './node/fine.js';",
    'loader/src/node/fine.js': "import 'node:fs';",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, 'packages', name)), { recursive: true });
    writeFileSync(join(folder, 'packages', name), text);
  }
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(join(folder, 'packages'), join(folder, 'node_modules/@tazza'));

  const options = ['--config', join(root, '.dependency-cruiser.js'), '--output-type', 'json', 'packages'];
  const { stdout } = spawnSync(join(root, 'node_modules/.bin/depcruise'), options, { cwd: folder, encoding: 'utf8' });
  const found = JSON.parse(stdout).summary.violations.map(({ from, rule }) => `${from} ${rule.name}`);
  expect(found.sort()).toEqual([
    'packages/classfile/src/upward.js layer-classfile',
    'packages/loader/src/builtin.js builtins-only-in-node-folder',
    'packages/loader/src/deep.js entry-points-only',
    'packages/loader/src/egg.ts no-circles',
    'packages/loader/src/leak.js node-folder-stays-apart',
  ]);
});
