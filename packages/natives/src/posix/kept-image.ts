// The library opens the JDK's image once, reads it by position, and never closes it. So a snapshot can outlive that file.
import type { Runtime } from '@tazza/runtime';
import { Descriptors } from './descriptors.ts';
import { filesOf } from '../java/io/unix-file-system.ts';
import { Mappings } from './mappings.ts';

/** The image is among the first files that a VM opens. */
const LAST_DESCRIPTOR = 16;

function wordFor(vm: Runtime): number {
  return vm.namedMemory('descriptor of the image', 4) >>> 2;
}

/** Closes the image before a snapshot. Its index, which is a copy, stays in memory. */
export function closeImage(vm: Runtime): void {
  const descriptors = vm.state(Descriptors);
  const { image, regions } = vm.state(Mappings);
  for (let fd = 3; image && regions.size === 1 && fd <= LAST_DESCRIPTOR; fd++) {
    const status = descriptors.find(fd)?.file.status();
    if (status?.dev !== image.dev || status.ino !== image.ino) continue;
    descriptors.close(fd);
    regions.clear();
    vm.memory.u32[wordFor(vm)] = fd;
  }
}

/** Opens it again under the same descriptor, if it was open. */
export function reopenImage(vm: Runtime, path: string): void {
  const wanted = vm.memory.u32[wordFor(vm)];
  if (wanted === 0) return;
  const descriptors = vm.state(Descriptors);
  const fd = descriptors.add(filesOf(vm).open(path, { read: true }));
  if (fd === wanted) return;
  descriptors.duplicateTo(fd, wanted);
  descriptors.close(fd);
}
