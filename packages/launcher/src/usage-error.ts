/** Where a text is printed. */
export type Stream = 'stdout' | 'stderr';

/** A command line that is refused. The message is printed as it is, and the exit status is 1. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
  readonly stream: Stream;

  constructor(message: string, stream: Stream = 'stderr') {
    super(message);
    this.stream = stream;
  }
}

/** How `java` ends when its VM refuses an option. */
export function badVmOption(...lines: (string | undefined)[]): UsageError {
  const ending = [
    'Error: Could not create the Java Virtual Machine.',
    'Error: A fatal exception has occurred. Program will exit.',
  ];
  return new UsageError([...lines, ...ending].filter((line) => line !== undefined).join('\n'));
}

/** How `java` ends when options are sound one by one, but no VM can start with them. */
export function cannotInitialize(cause: string): UsageError {
  return new UsageError(`Error occurred during initialization of VM\n${cause}`, 'stdout');
}

export function unsupported(option: string): UsageError {
  return badVmOption(`Tazza does not support the option ${option}`);
}
