import { fileURLToPath } from 'node:url';
import { buildId, compile, sharedFolder, testJdk, testPrograms } from '@tazza/testkit';
import { createVm } from '@tazza/vm/embed';
import { expect, onTestFinished, test, vi } from 'vitest';

const SCALE = process.env.ALL_MODES ? 8 : 1;

testPrograms(new URL('codecs/', import.meta.url), { extraRuns: 0 });

test("broken images and profiles get the JDK's exceptions, in synchronous calls of confined VMs", async () => {
  const classPath = await compile([fileURLToPath(new URL('broken/Mutations.java', import.meta.url))]);
  vi.stubEnv('TAZZA_CACHE_DIR', sharedFolder);
  const start = async () => {
    const vm = await createVm({ classPath, jdk: testJdk().home, policy: { maxMemory: 16 * 2 ** 20 } }, buildId());
    onTestFinished(() => vm.dispose());
    return vm.sync.loadClass('Mutations');
  };
  const [first, second] = [await start(), await start()];
  expect(first.images(150 * SCALE)).toBe('[ByteInterleavedRaster, IIOException]');
  expect(second.profiles(60 * SCALE)).toBe('[3 samples, CMMException, IllegalArgumentException]');
  expect(() => first.write(2000)).toThrow('Insufficient memory');
  expect(first.write(24)).toBeGreaterThan(600);
});
