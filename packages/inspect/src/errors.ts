/** Why a request about the VM cannot be met. */
export type Refusal =
  | 'collected object'
  | 'dead thread'
  | 'busy thread'
  | 'opaque frame'
  | 'no caller'
  | 'no such slot'
  | 'no such location'
  | 'wrong type'
  | 'out of bounds'
  | 'out of memory';

/** A request that the state of the VM does not allow. */
export class InspectionError extends Error {
  override readonly name = 'InspectionError';
  readonly refusal: Refusal;

  constructor(refusal: Refusal, message: string) {
    super(message);
    this.refusal = refusal;
  }
}
