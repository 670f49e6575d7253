// Reads a heap dump with identifiers of four bytes, by the description of the format in HotSpot's heapDumper.cpp.
const REFERENCE = 2;
const TYPES = {
  [REFERENCE]: [4, 'readUInt32BE'],
  4: [1, 'readUInt8'],
  5: [2, 'readUInt16BE'],
  6: [4, 'readFloatBE'],
  7: [8, 'readDoubleBE'],
  8: [1, 'readInt8'],
  9: [2, 'readInt16BE'],
  10: [4, 'readInt32BE'],
  11: [8, 'readBigInt64BE'],
};

export function readHprof(file) {
  let at = file.indexOf(0) + 13;
  const value = (type) => file[TYPES[type][1]]((at += TYPES[type][0]) - TYPES[type][0]);
  const [u1, u2, u4] = [4, 5, REFERENCE].map((type) => () => value(type));
  const times = (count, read) => Array.from({ length: count }, read);
  const [names, classNames, frames, objects] = times(4, () => new Map());
  const [roots, traces, instances] = [[], [], []];
  const add = (object) => (objects.set(object.id, { references: [], ...object }), objects.get(object.id));

  const items = {
    0xff: () => roots.push({ id: u4() }),
    0x03: () => roots.push({ id: u4(), thread: u4(), depth: u4() }),
    0x05: () => roots.push({ id: u4() }),
    0x08: () => roots.push({ id: u4(), thread: u4(), trace: u4() }),
    0x20() {
      const [id, , superclass, loader] = times(9, u4);
      times(u2(), () => (u2(), value(u1())));
      const statics = Object.fromEntries(times(u2(), () => [names.get(u4()), value(u1())]));
      const declared = times(u2(), () => [names.get(u4()), u1()]);
      add({ id, name: classNames.get(id), superclass, statics, declared, references: [superclass, loader] });
    },
    0x21() {
      const [id, , classId, size] = times(4, u4);
      instances.push([add({ id, classId, className: classNames.get(classId), fields: {} }), at, (at += size)]);
    },
    0x22() {
      const [id, , length, classId] = times(4, u4);
      const elements = times(length, u4);
      add({ id, className: classNames.get(classId), elements, references: elements });
    },
    0x23() {
      const [[id, , length], type] = [times(3, u4), u1()];
      add({ id, elements: times(length, () => value(type)) });
    },
  };

  while (at < file.length) {
    const [tag, , length] = [u1(), u4(), u4()];
    const end = at + length;
    if (tag === 0x01) names.set(u4(), file.toString('utf8', at, (at = end)));
    if (tag === 0x02) classNames.set((u4(), u4()), names.get((u4(), u4())));
    if (tag === 0x04) frames.set(u4(), `${names.get(u4())} ${names.get((u4(), u4()))}:${(u4(), u4())}`);
    if (tag === 0x05) traces.push(times((u4(), u4(), u4()), () => frames.get(u4())));
    while (tag === 0x1c && at < end) items[u1()]();
    if (at !== end) throw new Error(`a record with the tag ${tag} has the wrong length`);
  }
  for (const [instance, start, end] of instances) {
    at = start;
    for (let type = objects.get(instance.classId); type; type = objects.get(type.superclass)) {
      for (const [name, kind] of type.declared) {
        const content = value(kind);
        instance.fields[name] ??= content;
        if (kind === REFERENCE) instance.references.push(content);
      }
    }
    if (at !== end) throw new Error(`an instance of ${instance.className} has the wrong length`);
  }
  return { objects, roots, traces };
}
