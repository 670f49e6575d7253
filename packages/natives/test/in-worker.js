// Counts the inotify descriptors while a worker's host watches a folder, and once the worker has been terminated.
import { once } from 'node:events';
import fs from 'node:fs';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';

const openFiles = () =>
  fs.readdirSync('/proc/self/fd').flatMap((fd) => {
    try {
      return fs.readlinkSync(`/proc/self/fd/${fd}`);
    } catch {
      // It has been closed meanwhile.
      return [];
    }
  });

if (isMainThread) {
  const worker = new Worker(new URL(import.meta.url), { argv: process.argv.slice(2) });
  await once(worker, 'message');
  const count = () => openFiles().filter((name) => name.includes('inotify')).length;
  const before = count();
  await worker.terminate();
  console.log(JSON.stringify([before, count()]));
} else {
  await import('../../../tools/typescript-hooks.js');
  const { NodeHost } = await import('../src/hosts/node/index.ts');
  new NodeHost().files.watch(process.argv[2], () => {});
  parentPort.postMessage('watching');
}
