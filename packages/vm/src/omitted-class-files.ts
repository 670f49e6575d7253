// Half of a snapshot would be class files, and a run reads few of them. So one that the JDK's image has is left as zeros,
// but for its second word: where the image has it.
import { ClassRecord, type JImage, type MethodArea } from '@tazza/loader';

const POSITION = 4;

/** No class of the VM can be read afterwards. */
export function omitClassFiles(area: MethodArea, image: JImage): void {
  const types = area.loaders.flatMap(({ classRecords }) => classRecords.map((record) => area.classAt(record)));
  for (const type of types.filter(({ hasFile }) => hasFile)) {
    const start = type.word(ClassRecord.bytes);
    const place = area.memory.u8.subarray(start, start + type.word(ClassRecord.byteLength));
    const position = image.positionOf(type.name, place);
    if (position === undefined) continue;
    new DataView(place.fill(0).buffer, place.byteOffset).setUint32(POSITION, position);
  }
}

export function refill(place: Uint8Array, image: JImage): void {
  place.set(image.readAt(new DataView(place.buffer, place.byteOffset).getUint32(POSITION), place.length));
}
