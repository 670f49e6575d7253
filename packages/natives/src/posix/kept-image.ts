// The library opens the JDK's image once, reads it by position, and never closes it. So a snapshot can outlive that file.
import { type Address, defineRecord } from '@tazza/heap-gc';
import type { Runtime } from '@tazza/runtime';
import { Descriptors } from './descriptors.ts';
import { filesOf } from './files.ts';
import { copyOfImage, Mappings } from './mappings.ts';

/** The image is among the first files that a VM opens. */
const LAST_DESCRIPTOR = 16;

const KeptImage = defineRecord(['descriptor', 'indexStart', 'indexEnd']);
const recordOf = (vm: Runtime): Address => vm.namedMemory('the image', KeptImage.SIZE);

/** Closes the image before a snapshot, and clears the copy of its index, which would be a tenth of the snapshot. */
export function closeImage(vm: Runtime): void {
  const descriptors = vm.state(Descriptors);
  const { image, regions } = vm.state(Mappings);
  for (let fd = 3; image && regions.size === 1 && fd <= LAST_DESCRIPTOR; fd++) {
    const status = descriptors.find(fd)?.file.status();
    if (status?.dev !== image.dev || status.ino !== image.ino) continue;
    const [{ start, size }] = regions.values();
    descriptors.close(fd);
    regions.clear();
    vm.memory.u8.fill(0, start, start + size);
    vm.memory.setWord(recordOf(vm), KeptImage.descriptor, fd);
    vm.memory.setWord(recordOf(vm), KeptImage.indexStart, start);
    vm.memory.setWord(recordOf(vm), KeptImage.indexEnd, start + size);
  }
}

/** Opens it again under the same descriptor, and reads its index, if it was open. */
export function reopenImage(vm: Runtime, path: string): void {
  const word = (offset: number): number => vm.memory.word(recordOf(vm), offset);
  const wanted = word(KeptImage.descriptor);
  if (wanted === 0) return;
  const descriptors = vm.state(Descriptors);
  const file = filesOf(vm).open(path, { read: true });
  copyOfImage(file, vm.memory.u8.subarray(word(KeptImage.indexStart), word(KeptImage.indexEnd)), 0);
  const fd = descriptors.add(file);
  if (fd === wanted) return;
  descriptors.duplicateTo(fd, wanted);
  descriptors.close(fd);
}
