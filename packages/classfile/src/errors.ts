/** The bytes are not a class file that this JVM accepts. */
export class ClassFormatError extends Error {
  override name = 'ClassFormatError';
  /** The internal name of the Java error that HotSpot throws for this fault. */
  readonly javaClass: string;

  constructor(message: string, javaClass = 'java/lang/ClassFormatError') {
    super(message);
    this.javaClass = javaClass;
  }
}

export function truncated(): ClassFormatError {
  return new ClassFormatError('Truncated class file');
}
