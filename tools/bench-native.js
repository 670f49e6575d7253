// node tools/bench-native.js [FLAG...]: nanoseconds for calls between Java and C, beside a bare call through koffi.
// It needs gcc and a build. Each figure is that of the best round in three seconds.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from './setup/shell.js';
import { testJdk } from './test-jdk.js';

const [MILLISECONDS, CALLS] = [3000, 5000];
const C = `#include <jni.h>
void Java_Calls_empty(JNIEnv *env, jclass type) {}
void Java_Calls_readField(JNIEnv *env, jclass type, jint count) {
  jfieldID id = (*env)->GetStaticFieldID(env, type, "field", "I");
  while (count--) (*env)->GetStaticIntField(env, type, id);
}
void Java_Calls_callBack(JNIEnv *env, jclass type, jint count) {
  jmethodID id = (*env)->GetStaticMethodID(env, type, "method", "()V");
  while (count--) (*env)->CallStaticVoidMethod(env, type, id);
}`;
const JAVA = `import java.lang.foreign.*;
public class Calls {
  static { System.loadLibrary("calls"); }
  static final java.lang.invoke.MethodHandle EMPTY = Linker.nativeLinker()
      .downcallHandle(SymbolLookup.loaderLookup().find("Java_Calls_empty").get(), FunctionDescriptor.ofVoid());
  static int field;
  static void method() {}
  static native void empty();
  static native void readField(int count);
  static native void callBack(int count);
  interface Work { void run(int count) throws Throwable; }
  static void time(String name, Work work) throws Throwable {
    long best = Long.MAX_VALUE;
    for (long end = System.currentTimeMillis() + ${MILLISECONDS}; System.currentTimeMillis() < end; ) {
      long start = System.nanoTime();
      work.run(${CALLS});
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.println(name + ": " + best / ${CALLS});
  }
  public static void main(String[] args) throws Throwable {
    time("an empty native method", count -> { while (count-- > 0) empty(); });
    time("GetStaticIntField", Calls::readField);
    time("CallStaticVoidMethod", Calls::callBack);
    time("an empty downcall", count -> { while (count-- > 0) EMPTY.invokeExact(); });
  }
}`;

function time(call) {
  let best = Infinity;
  for (const end = performance.now() + MILLISECONDS; performance.now() < end;) {
    const start = performance.now();
    for (let i = 0; i < CALLS; i++) call();
    best = Math.min(best, performance.now() - start);
  }
  return Math.round((best * 1e6) / CALLS);
}

const jdk = testJdk();
const folder = mkdtempSync(join(tmpdir(), 'tazza-bench-'));
const run = (command, ...args) => execFileSync(command, args, { cwd: folder, stdio: 'inherit' });
try {
  writeFileSync(join(folder, 'calls.c'), C);
  writeFileSync(join(folder, 'Calls.java'), JAVA);
  run('gcc', '-O2', '-shared', '-fPIC', `-I${jdk}/include`, `-I${jdk}/include/linux`, '-o', 'libcalls.so', 'calls.c');
  run(join(jdk, 'bin/javac'), 'Calls.java');
  const library = createRequire(join(root, 'packages/jni/'))('koffi').load(join(folder, 'libcalls.so'));
  const [bare, withPointers] = ['', 'void *, void *'].map((types) => library.func(`void Java_Calls_empty(${types})`));
  console.log(`the empty function through koffi, with no arguments: ${time(() => bare())}`);
  console.log(`the same with its two pointers: ${time(() => withPointers(null, null))}`);
  const flags = ['--jdk', jdk, '--enable-native-access=ALL-UNNAMED', '-Djava.library.path=.', ...process.argv.slice(2)];
  run(process.execPath, join(root, 'apps/cli/bin/tazza.js'), ...flags, 'Calls');
} finally {
  rmSync(folder, { recursive: true });
}
