// What the tool needs of the VM's sources, to be bundled as one.
export { Access, parseClass, parseMethodDescriptor } from '../../packages/classfile/src/index.ts';
export { shimNatives } from '../../packages/jdk-shim/src/index.ts';
export { FOREIGN_NATIVES } from '../../packages/jni/src/index.ts';
export { JImage } from '../../packages/loader/src/index.ts';
export { openFile } from '../../packages/loader/src/node/index.ts';
import { managementMethods } from '../../packages/management/src/index.ts';
import { natives as own } from '../../packages/natives/src/index.ts';

export const natives = [...own, ...managementMethods];
export { declarationsOf, EFFECTS } from '../../packages/runtime/src/method-table.ts';
