import { arrayFunctions } from './arrays.ts';
import { callFunctions } from './calls.ts';
import { classFunctions } from './classes.ts';
import { exceptionFunctions } from './exceptions.ts';
import { fieldFunctions } from './fields.ts';
import { type JniFunctions, PRIMITIVES, VALUES } from './functions.ts';
import { monitorFunctions } from './monitors.ts';
import { objectFunctions } from './objects.ts';
import { stringFunctions } from './strings.ts';

/** The slots at the start of `JNINativeInterface` that hold no function. */
export const RESERVED_SLOTS = 4;

const names = (text: string): string[] => text.trim().split(/\s+/);
const typed = (types: readonly [string, string][], prefix: string, suffix: string): string[] =>
  types.map(([word]) => prefix + word + suffix);
const calls = (prefix: string): string[] =>
  typed([...VALUES, ['Void', 'V']], prefix, 'Method').flatMap((name) => [name, `${name}V`, `${name}A`]);

/** The functions of `JNINativeInterface`, in order (JNI Specification, chapter 4). */
export const FUNCTION_NAMES: readonly string[] = [
  ...names(`GetVersion DefineClass FindClass FromReflectedMethod FromReflectedField ToReflectedMethod GetSuperclass
    IsAssignableFrom ToReflectedField Throw ThrowNew ExceptionOccurred ExceptionDescribe ExceptionClear FatalError
    PushLocalFrame PopLocalFrame NewGlobalRef DeleteGlobalRef DeleteLocalRef IsSameObject NewLocalRef
    EnsureLocalCapacity AllocObject NewObject NewObjectV NewObjectA GetObjectClass IsInstanceOf GetMethodID`),
  ...calls('Call'),
  ...calls('CallNonvirtual'),
  'GetFieldID',
  ...typed(VALUES, 'Get', 'Field'),
  ...typed(VALUES, 'Set', 'Field'),
  'GetStaticMethodID',
  ...calls('CallStatic'),
  'GetStaticFieldID',
  ...typed(VALUES, 'GetStatic', 'Field'),
  ...typed(VALUES, 'SetStatic', 'Field'),
  ...names(`NewString GetStringLength GetStringChars ReleaseStringChars NewStringUTF GetStringUTFLength
    GetStringUTFChars ReleaseStringUTFChars GetArrayLength NewObjectArray GetObjectArrayElement SetObjectArrayElement`),
  ...typed(PRIMITIVES, 'New', 'Array'),
  ...typed(PRIMITIVES, 'Get', 'ArrayElements'),
  ...typed(PRIMITIVES, 'Release', 'ArrayElements'),
  ...typed(PRIMITIVES, 'Get', 'ArrayRegion'),
  ...typed(PRIMITIVES, 'Set', 'ArrayRegion'),
  ...names(`RegisterNatives UnregisterNatives MonitorEnter MonitorExit GetJavaVM GetStringRegion GetStringUTFRegion
    GetPrimitiveArrayCritical ReleasePrimitiveArrayCritical GetStringCritical ReleaseStringCritical NewWeakGlobalRef
    DeleteWeakGlobalRef ExceptionCheck NewDirectByteBuffer GetDirectBufferAddress GetDirectBufferCapacity
    GetObjectRefType GetModule IsVirtualThread GetStringUTFLengthAsLong`),
];

export const FUNCTIONS: JniFunctions = {
  ...classFunctions,
  ...exceptionFunctions,
  ...objectFunctions,
  ...callFunctions,
  ...fieldFunctions,
  ...stringFunctions,
  ...arrayFunctions,
  ...monitorFunctions,
};
