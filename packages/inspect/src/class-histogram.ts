import { sizeOf } from '@tazza/heap-gc';
import type { JavaClass } from '@tazza/loader';
import type { HeapAccess } from '@tazza/runtime';
import { checkRuntime } from './checks.ts';

/** `java.base@25`, or undefined for a class in an unnamed module. */
export function moduleLabel({ module: { name, version } }: JavaClass): string | undefined {
  return name && version ? `${name}@${version}` : name;
}

/** How many reachable objects each class has, and their bytes, as HotSpot prints it. The VM must be at a safepoint. */
export function formatClassHistogram(vm: HeapAccess): string {
  checkRuntime(vm);
  const { heap, objects, memory } = vm;
  const rows = new Map<JavaClass, { count: number; bytes: number }>();
  const total = { count: 0, bytes: 0 };
  heap.forEachObject((object) => {
    const type = objects.classOf(object);
    let row = rows.get(type);
    if (!row) rows.set(type, (row = { count: 0, bytes: 0 }));
    row.count++;
    row.bytes += sizeOf(memory, object);
  });
  const figures = ({ count, bytes }: typeof total): string => String(count).padStart(14) + String(bytes).padStart(15);
  const lines = [' num     #instances         #bytes  class name (module)', '-'.repeat(55)];
  for (const [index, [type, row]] of [...rows].sort(([, a], [, b]) => b.bytes - a.bytes).entries()) {
    const module = moduleLabel(type);
    lines.push(`${String(index + 1).padStart(4)}:${figures(row)}  ${type.externalName}${module ? ` (${module})` : ''}`);
    total.count += row.count;
    total.bytes += row.bytes;
  }
  return `${lines.join('\n')}\nTotal${figures(total)}\n`;
}
