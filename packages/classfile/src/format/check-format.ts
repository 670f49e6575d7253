import type { ClassFile } from '../class-file.ts';
import { checkVersion, type FormatOptions } from '../version.ts';

export function checkFormat(file: ClassFile, options: FormatOptions): void {
  checkVersion(file.bytes, file.name, options);
}
