import { expect, test } from 'vitest';
import { planSnapshots, PropertySources } from '../src/index.ts';

function plan(properties, workingDirectory = '/here') {
  return planSnapshots(new PropertySources(new Map(Object.entries(properties)), { user_dir: workingDirectory }))[0];
}

test("the class path, the working directory and the program's own properties do not affect a snapshot", () => {
  const own = { 'java.class.path': 'a.jar', 'sun.java.command': 'Main', 'app.mode': 'fast', javanese: 'yes' };
  expect(plan(own, '/there')).toEqual(plan({}));
});

test.each([
  'file.encoding',
  'jdk.module.addmods.0',
  'java.lang.Integer.IntegerCache.high',
  'user.dir',
  'stdout.encoding',
])('a snapshot is booted with %s', (name) => {
  expect(plan({ [name]: 'x' })).toMatchObject({ hasModules: true, properties: { vm: new Map([[name, 'x']]) } });
});

test.each(['jdk.module.path', 'jdk.module.patch.0', 'java.system.class.loader'])(
  'with %s it stops short of the modules',
  (name) => {
    const { hasModules, properties } = plan({ [name]: 'x', 'jdk.module.main': 'app' });
    expect(hasModules).toBe(false);
    expect(properties.vm.has('jdk.module.main')).toBe(false);
  },
);
