/** The class fails verification. */
export class VerifyError extends Error {
  override name = 'VerifyError';
  /** The internal name of the Java error that HotSpot throws: `VerifyError`, or `ClassFormatError` for a bad table. */
  readonly javaClass: string;

  constructor(message: string, javaClass = 'java/lang/VerifyError') {
    super(message);
    this.javaClass = javaClass;
  }
}

/** HotSpot gives a class of version 50 no second chance after this. */
export class UnreadableStackMap extends VerifyError {}
