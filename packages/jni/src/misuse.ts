/** C has broken a rule of JNI, and the VM cannot go on. Where HotSpot has a message for it, this starts with that. */
export class Misuse extends Error {}

export const CLOSED_STUB = 'An upcall stub has been called after its arena was closed';
