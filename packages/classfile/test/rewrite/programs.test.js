// HotSpot verifies and runs edited programs. One JVM runs them all.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, hotspot, newFolder, run, testJdk } from '@tazza/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  Access,
  bytesFile,
  ClassWriter,
  disassembleClass,
  JarSource,
  parseClass,
  ReferenceKind,
} from '../../src/index.ts';
import { openJdk } from '../../src/node/index.ts';
import { computeFrames, rewriteClass, rewriteJar, writeJar } from '../../src/rewrite/index.ts';
import { choices, editHarmlessly } from './harmless-edits.js';

const STATIC = Access.Public | Access.Static;
const STRING = 'Ljava/lang/String;';
const GET = '()Ljava/lang/Object;';
const classPath = [openJdk(testJdk().home)];
const [classes, runner] = await Promise.all(
  ['Subject', 'RunEach'].map((name) =>
    compile([new URL(`${name}.java`, import.meta.url)], { options: ['-XDstringConcat=inline'] }),
  ),
);
const files = new Map(readdirSync(classes).map((name) => [name, readFileSync(join(classes, name))]));
const subject = files.get('Subject.class');
const jar = new JarSource(bytesFile(writeJar(files)));

const withSubject = (bytes) => new Map(files).set('Subject.class', bytes);
const edited = (edit, options) => rewriteJar(jar, (editor) => editor.name === 'Subject' && edit(editor), options);
const named = (editor, name) => editor.methods.find((method) => method.name === name);
const supplier = (version, body) =>
  new ClassWriter('Subject', { version, interfaces: ['java/util/function/Supplier'] })
    .defaultConstructor()
    .method(Access.Public, 'get', GET, body)
    .toBytes();
const create = (code, name) => code.type('new', name).op('dup').invoke('invokespecial', name, '<init>', '()V');

const subroutine = (code) => {
  code.ldc('before').op('astore_1').jump('jsr', 'finally').op('aload_1', 'areturn');
  code.label('finally').op('astore_2').ldc('after').op('astore_1').local('ret', 2);
};
const farApart = (editor) =>
  named(editor, 'get').instructions[4].insertBefore((code) => code.raw(...new Uint8Array(33_000)));

/** A label, the entries of a jar, and what it prints: a text, or a function of what the original prints. */
const CASES = [
  ['the original', files, expect.stringMatching(/"nothing" is null\d+;.*\[text]$/)],
  ...fc
    .sample(fc.tuple(choices, fc.nat()), { seed: 1, numRuns: process.env.ALL_MODES ? 200 : 12 })
    .map(([chosen, at], index) => [
      `random edits ${index}, with no class path`,
      edited((editor) => editHarmlessly(editor, chosen, index % 16 ? undefined : at)),
      (original) => original,
    ]),
  ['frames from nothing', withSubject(computeFrames(subject, { classPath })), (original) => original],
  [
    'a handler around a whole method comes after its own, and one around an instruction before them',
    edited((editor) => {
      const method = named(editor, 'get');
      method.insertAtStart((code) => code.label('all'));
      method.insertAtEnd((code) => code.label('last').ldc('escaped').op('areturn').handler('all', 'last', 'last'));
      const call = method.instructions.find(({ member }) => member?.name === 'throwing');
      call.insertBefore((code) => code.label('call'));
      call.insertAfter((code) => {
        code.label('called').jump('goto', 'on').label('caught').op('pop').label('on');
        code.handler('call', 'called', 'caught', 'java/lang/ArithmeticException');
      });
    }),
    (original) => original.replace(/\/ by zero\d+/, ''),
  ],
  [
    'a new local, read at every return',
    edited((editor) => {
      const method = named(editor, 'annotated');
      const slot = method.newLocal(STRING);
      method.insertAtStart((code) => code.ldc('!').local('astore', slot));
      for (const exit of method.instructions.filter(({ isReturn }) => isReturn)) {
        exit.insertBefore((code) =>
          code.local('aload', slot).invoke('invokevirtual', 'java/lang/String', 'concat', `(${STRING})${STRING}`),
        );
      }
    }),
    (original) => `${original}!`,
  ],
  [
    'new members, a new call site beside the old ones, and code that is replaced',
    edited((editor) => {
      const bootstrap = {
        kind: ReferenceKind.InvokeStatic,
        owner: 'java/lang/invoke/StringConcatFactory',
        name: 'makeConcat',
        descriptor: `(Ljava/lang/invoke/MethodHandles$Lookup;${STRING}Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;`,
      };
      editor.addField(STATIC | Access.Final, 'LIMIT', 'J', 42n);
      editor.addMethod(STATIC, 'limit', `()${STRING}`, (code) => {
        code.field('getstatic', 'Subject', 'LIMIT', 'J');
        code.invokedynamic({ name: 'join', descriptor: `(J)${STRING}`, bootstrap }).op('areturn');
      });
      named(editor, 'annotated').replaceCode((code) =>
        code.invoke('invokestatic', 'Subject', 'limit', `()${STRING}`).op('areturn'),
      );
    }),
    (original) => original.replace('[text]', '42'),
  ],
  [
    'classes that the declared frame does not fit',
    withSubject(
      rewriteClass(
        supplier(61, (code) => {
          create(code, 'java/util/Stack').op('aload_0').jump('ifnull', 'join');
          create(code.op('pop'), 'java/util/Vector').label('join').frame(['Subject'], ['java/util/Vector']);
          code.invoke('invokevirtual', 'java/util/AbstractCollection', 'toString', `()${STRING}`).op('areturn');
        }),
        (editor) => {
          const [made, , call] = named(editor, 'get').instructions.slice(6);
          made.replace((code) => code.type('new', 'java/util/TreeSet'));
          call.replace((code) => code.invoke('invokespecial', 'java/util/TreeSet', '<init>', '()V'));
        },
        { classPath },
      ),
    ),
    '[]',
  ],
  ...[45, 50].map((version) => [
    `a distant subroutine, version ${version}`,
    withSubject(rewriteClass(supplier(version, subroutine), farApart)),
    'after',
  ]),
];

const folder = newFolder();
CASES.forEach(([, entries], index) => writeFileSync(join(folder, `${index}.jar`), writeJar(entries)));
const command = ['-Xint', '-cp', runner, 'RunEach', ...CASES.map((_, index) => `${index}.jar`)];
const printed = (await hotspot(command, { cwd: folder })).stdout.split('\n');

test.each(CASES.map(([label, , expected], index) => [label, expected, index]))('%s', (_, expected, index) => {
  expect(printed[index]).toEqual(typeof expected === 'function' ? expected(printed[0]) : expected);
});

test('the random edits widen jumps of both kinds', () => {
  const listing = disassembleClass(parseClass(CASES[1][1].get('Subject.class')));
  expect(listing).toMatch(/: if\w+ \d+\n +\d+: goto_w/);
  expect(listing).toMatch(/: (?!if)\w+.*\n +\d+: goto_w/);
});

test('javap finds variables and type annotations at their instructions', async () => {
  const bytes = rewriteClass(subject, (editor) => {
    for (const other of editor.methods) if (other.name !== 'annotated') other.remove();
    const [method] = editor.methods;
    method.insertAtStart((code) =>
      code.label('a').op('nop').jump('goto', 'c').label('b').op('athrow').label('c').handler('a', 'b', 'b'),
    );
    for (const instruction of method.instructions) {
      instruction.insertBefore((code) => code.op('nop'));
      if (instruction.mnemonic === 'instanceof') instruction.replace((code) => code.op('pop', 'iconst_1'));
      if (instruction.member?.name === 'add') {
        instruction.replace((code) =>
          code
            .label('a')
            .op('pop2', 'iconst_0')
            .jump('goto', 'c')
            .label('b')
            .op('athrow')
            .label('c')
            .handler('a', 'b', 'b'),
        );
      }
    }
  });
  writeFileSync(join(folder, 'Subject.class'), bytes);
  const { stdout } = await run(join(testJdk().home, 'bin/javap'), ['-J-Xint', '-v', 'Subject.class'], { cwd: folder });
  const at = (mnemonic) => Number(new RegExp(`(\\d+): ${mnemonic}\\b`).exec(stdout)[1]);
  const [start, end] = [at('astore_1') + 1, parseClass(bytes).methods[0].code.bytecode.length];
  const range = `{start_pc=${start}, length=${end - start}, index=1}`;
  expect([...stdout.matchAll(/^ +\d+: #\d+\(.*\): (.*)$/gm)].map((match) => match[1]).sort()).toEqual([
    `CAST, offset=${at('checkcast')}, type_index=0`,
    'EXCEPTION_PARAMETER, exception_index=1',
    `LOCAL_VARIABLE, ${range}`,
    `LOCAL_VARIABLE, ${range}, location=[TYPE_ARGUMENT(0)]`,
    `NEW, offset=${at('new')}`,
  ]);
  expect(stdout).toMatch(new RegExp(` 0 +${end} +0 +value `));
  expect(stdout).toMatch(new RegExp(` ${start} +${end - start} +1 +list +Ljava/util/List<Ljava/lang/String;>;`));
});
