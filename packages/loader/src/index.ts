export { checkClassAccess, nestHostOf } from './access.ts';
export type { ClassListener } from './class-listener.ts';
export { LoaderRecord } from './class-loader.ts';
export { Classes, type Definition, type LoadingOptions } from './classes.ts';
export { describeOrigins } from './describe.ts';
export { JavaError, langError, runNow, type Task, VmError } from './errors.ts';
export {
  Field,
  JavaClass,
  type LoaderData,
  type Method,
  packageOf,
  PRIMITIVE_DESCRIPTORS,
  type RuntimeModule,
} from './java-class.ts';
export { layOutStatics, MIRROR_REFERENCES_FIELD, MIRROR_SIZE_FIELD } from './layout.ts';
export { Linker, type VerifierModule } from './linking.ts';
export type { LoaderHost, SavedError } from './loader-host.ts';
export { describeMethod, type HiddenField, isReferenceType, sizeShiftOf } from './members.ts';
export { Arena } from './memory/arena.ts';
export { NativeMemory } from './memory/native-memory.ts';
export { readAddress, readRecord, RecordView } from './memory/record-view.ts';
export { firstProbe, fromCodeUnits, hashOf, readSymbol, readWords, SymbolTable } from './memory/tables.ts';
export { MethodArea, MethodAreaRecord } from './method-area.ts';
export { type ExportTarget, type ModuleDefinition, Modules } from './modules.ts';
export { outcomeIn, poolSlot, saveFailure, saveOutcome } from './pool-cache.ts';
export { ClassRecord, ClassState, ClassTrait, ImtEntry, MethodRecord } from './records.ts';
export { alignWith, ClassVersion, redefine } from './redefinition.ts';
export { checkStaticness, lookUpField, lookUpMethod, Resolver } from './resolver.ts';
export { notImplemented, selectForClass, selectMethod, selectSpecial, trySelect } from './selection.ts';
export * from './sources/index.ts';
export { JImageIndex } from './sources/jimage-index.ts';
