// The JDK's own classes, a few packages of them for each commit.
import { share, testJdks } from '@tazza/testkit';
import { describe, expect, test } from 'vitest';
import { Access, ClassWriter, parseClass, writeClass } from '../src/index.ts';
import { openJdk } from '../src/node/index.ts';
import { rewriteClass } from '../src/rewrite/index.ts';

const isSame = (a, b) => Buffer.compare(a, b) === 0;

/** The class files of a JDK, in groups of about equal size. */
function groupsOf(image) {
  const groups = Array.from({ length: 200 }, () => []);
  let count = 0;
  for (const entry of image.list()) if (entry[1].endsWith('.class')) groups[count++ % groups.length].push(entry);
  return groups;
}

function tablesOf(code) {
  // An empty table is left out.
  const rows = (name) => code.attribute(name)?.join() ?? '0,0';
  const { bytecode, maxLocals, handlers, lineNumbers } = code;
  const copied = ['LocalVariableTable', 'LocalVariableTypeTable', 'RuntimeVisibleTypeAnnotations'].map(rows);
  return JSON.stringify([bytecode.join(), maxLocals, handlers, lineNumbers, copied]);
}

describe.each(share('round trip', testJdks()))('the classes of JDK $feature', ({ home }) => {
  const image = openJdk(home);
  const entries = share('round trip groups', groupsOf(image)).flat();
  const failing = (holds) => entries.filter(([module, path]) => !holds(image.findIn(module, path))).map(String);

  test('are written as they were read', () => {
    expect(entries.length).toBeGreaterThan(50);
    expect(failing((bytes) => isSame(writeClass(parseClass(bytes)), bytes))).toEqual([]);
  });

  test('are assembled again to the same code and tables', { timeout: 900_000 }, () => {
    const reassemble = ({ methods }) => methods.forEach((method) => method.hasCode && method.insertAtStart(() => {}));
    const holds = (bytes) => {
      const after = parseClass(rewriteClass(bytes, reassemble)).methods;
      return parseClass(bytes).methods.every(({ code }, index) => {
        return !code || (tablesOf(after[index].code) === tablesOf(code) && after[index].code.maxStack <= code.maxStack);
      });
    };
    expect(failing(holds)).toEqual([]);
  });
});

test('what a JVM would ignore is kept, by the writer and by an edit that changes nothing', () => {
  const writer = new ClassWriter('A', { accessFlags: 0x8181, version: 45, minorVersion: 3 })
    .field(0x0100, 'f', 'I', { attributes: { Unknown: [1, 2, 3] } })
    .method(Access.Public, '<clinit>', '()V', (code) => code.op('return', 'nop').attribute('Odd', [9]))
    .attribute('NestHost', []);
  writer.pool.utf8('B');
  // The pool now has the text "A" twice.
  const bytes = Buffer.from(writer.toBytes());
  bytes.write('A', bytes.indexOf('B'));
  expect(isSame(writeClass(parseClass(bytes)), bytes)).toBe(true);
  expect(
    isSame(
      rewriteClass(bytes, ({ methods }) => methods[0].instructions),
      bytes,
    ),
  ).toBe(true);
});

test('members are written as the lists have them', () => {
  const file = parseClass(new ClassWriter('A').field(0, 'a', 'I').field(0, 'b', 'I').field(0, 'c', 'I').toBytes());
  file.fields.reverse().pop();
  expect(parseClass(writeClass(file)).fields.map(({ name }) => name)).toEqual(['c', 'b']);
  file.fields.push(parseClass(file.bytes).fields[0]);
  expect(() => writeClass(file)).toThrow('A member must be one that was parsed with its class');
});
