// The numbers of the JDWP specification.
import type { Refusal } from '@tazza/inspect';

export const ErrorCode = {
  INVALID_THREAD: 10,
  INVALID_THREAD_GROUP: 11,
  THREAD_NOT_SUSPENDED: 13,
  INVALID_OBJECT: 20,
  INVALID_CLASS: 21,
  CLASS_NOT_PREPARED: 22,
  INVALID_METHODID: 23,
  INVALID_LOCATION: 24,
  INVALID_FIELDID: 25,
  INVALID_FRAMEID: 30,
  NO_MORE_FRAMES: 31,
  OPAQUE_FRAME: 32,
  TYPE_MISMATCH: 34,
  INVALID_SLOT: 35,
  DUPLICATE: 40,
  INVALID_MODULE: 42,
  INVALID_CLASS_FORMAT: 60,
  FAILS_VERIFICATION: 62,
  ADD_METHOD_NOT_IMPLEMENTED: 63,
  SCHEMA_CHANGE_NOT_IMPLEMENTED: 64,
  HIERARCHY_CHANGE_NOT_IMPLEMENTED: 66,
  DELETE_METHOD_NOT_IMPLEMENTED: 67,
  UNSUPPORTED_VERSION: 68,
  NAMES_DONT_MATCH: 69,
  CLASS_MODIFIERS_CHANGE_NOT_IMPLEMENTED: 70,
  METHOD_MODIFIERS_CHANGE_NOT_IMPLEMENTED: 71,
  CLASS_ATTRIBUTE_CHANGE_NOT_IMPLEMENTED: 72,
  NOT_IMPLEMENTED: 99,
  ABSENT_INFORMATION: 101,
  INVALID_EVENT_TYPE: 102,
  ILLEGAL_ARGUMENT: 103,
  OUT_OF_MEMORY: 110,
  VM_DEAD: 112,
  INTERNAL: 113,
  INVALID_TAG: 500,
  ALREADY_INVOKING: 502,
  INVALID_INDEX: 503,
  INVALID_LENGTH: 504,
  INVALID_STRING: 506,
  INVALID_CLASS_LOADER: 507,
  INVALID_ARRAY: 508,
  NATIVE_METHOD: 511,
  INVALID_COUNT: 512,
} as const;

export type ErrorName = keyof typeof ErrorCode;

/** A command that is answered with an error code. */
export class JdwpError extends Error {
  readonly code: number;

  constructor(name: ErrorName) {
    super(name);
    this.code = ErrorCode[name];
  }
}

export const REFUSALS: Readonly<Record<Refusal, ErrorName>> = {
  'collected object': 'INVALID_OBJECT',
  'dead thread': 'INVALID_THREAD',
  'busy thread': 'INVALID_THREAD',
  'opaque frame': 'OPAQUE_FRAME',
  'no caller': 'NO_MORE_FRAMES',
  'no such slot': 'INVALID_SLOT',
  'no such location': 'INVALID_LOCATION',
  'wrong type': 'TYPE_MISMATCH',
  'out of bounds': 'INVALID_LENGTH',
  'out of memory': 'OUT_OF_MEMORY',
};

export const EventKind = {
  SINGLE_STEP: 1,
  BREAKPOINT: 2,
  EXCEPTION: 4,
  THREAD_START: 6,
  THREAD_DEATH: 7,
  CLASS_PREPARE: 8,
  CLASS_UNLOAD: 9,
  FIELD_ACCESS: 20,
  FIELD_MODIFICATION: 21,
  METHOD_ENTRY: 40,
  METHOD_EXIT: 41,
  METHOD_EXIT_WITH_RETURN_VALUE: 42,
  VM_START: 90,
  VM_DEATH: 99,
} as const;

export const SuspendPolicy = { NONE: 0, EVENT_THREAD: 1, ALL: 2 } as const;

export const TypeTag = { CLASS: 1, INTERFACE: 2, ARRAY: 3 } as const;

/** Every kind of id has this many bytes. */
export const ID_BYTES = 8;
