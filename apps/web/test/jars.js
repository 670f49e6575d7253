import { ClassWriter } from '@tazza/classfile';
import { strToU8, zipSync } from 'fflate';

const PUBLIC_STATIC = 9;

export function classPrinting(name, text) {
  const body = (code) =>
    code
      .field('getstatic', 'java/lang/System', 'out', 'Ljava/io/PrintStream;')
      .ldc(text)
      .invoke('invokevirtual', 'java/io/PrintStream', 'println', '(Ljava/lang/String;)V')
      .op('return');
  return new ClassWriter(name, { version: 61 }).method(PUBLIC_STATIC, 'main', '([Ljava/lang/String;)V', body).toBytes();
}

export function jarPrinting(name, text) {
  return zipSync({
    'META-INF/MANIFEST.MF': strToU8(`Manifest-Version: 1.0\r\nMain-Class: ${name.replaceAll('/', '.')}\r\n\r\n`),
    [`${name}.class`]: classPrinting(name, text),
  });
}
