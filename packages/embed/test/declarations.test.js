import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { declareJars } from '@tazza/embed/node';
import { compile, newFolder, testJdk } from '@tazza/testkit';
import { expect, test } from 'vitest';

const jdk = testJdk();
const folder = newFolder();
const jar = join(folder, 'shelf.jar');
const SHELF = `package my_shop;
  import java.util.*;
  import java.util.function.*;
  public class Shelf implements Iterable<String> {
    public static final long LIMIT = 1;
    public char mark;
    public Shelf(int size) {}
    public static Shelf of(String... names) { return null; }
    public void put(Object item) {}
    public void put(long id) {}
    public Integer count(List<String> among, byte[] salt) { return 0; }
    public double[][] sizes(IntBinaryOperator combine) { return null; }
    public void then(Runnable next) {}
    public Iterator<String> iterator() { return null; }
    void hidden() {}
  }
  class Private {}`;
const classes = await compile({ 'Shelf.java': SHELF }, { options: ['-parameters'] });
execFileSync(join(jdk.home, 'bin/jar'), ['cf', jar, '-C', classes, '.']);

test('declares what JavaScript can use of a jar, as it is converted', () => {
  const text = declareJars([jar], jdk);
  const lines = text.split('\n').map((line) => line.trim());
  expect(lines).toEqual(
    expect.arrayContaining([
      "export interface my_1shop_Shelf<M extends Mode = 'async'> extends JavaHandle {",
      '"my_shop.Shelf": {',
      'new (size_0: number): Returned<M, my_1shop_Shelf<M>>;',
      'readonly "LIMIT": bigint;',
      '"mark": string;',
      '"put(long)"(id_0: bigint | number): Returned<M, void>;',
      "[Symbol.iterator]: M extends 'sync' ? () => Iterator<Untyped> : never;",
    ]),
  );
  expect(text).toMatch(/"of"\(\.\.\.names_0: \(.*\bstring\b/);
  expect(text).toMatch(
    /"count"\(among_0: .*readonly unknown\[\].*, salt_1: Int8Array \| Uint8Array .*Returned<M, number>/,
  );
  expect(text).toMatch(/"sizes"\(.*\(\(arg0: number, arg1: number\) => unknown\).*Returned<M, Float64Array\[\]>/);
  expect(text.indexOf('"put"(id_0')).toBeLessThan(text.indexOf('"put"(item_0'));
  // A member named `then` would make the object a promise.
  expect(text).toContain('"then(java.lang.Runnable)"');
  expect(text).not.toMatch(/"then"|hidden|Private/);
});

test('names what is no jar, and what is no argument', () => {
  writeFileSync(join(folder, 'text.jar'), 'no jar');
  expect(() => declareJars([join(folder, 'text.jar')], jdk)).toThrow(/text\.jar/);
  expect(() => declareJars([folder], jdk)).toThrow(/is not a file/);
  expect(() => declareJars(jar, jdk)).toThrow(new TypeError('the jars must be an array of paths'));
  expect(() => declareJars([jar], jdk.home)).toThrow(new TypeError('the JDK must be one that findJdk returned'));
});
