/** A loaded class. The verifier compares these by identity, so one class must always be the same object. */
export interface ClassInfo {
  /** The internal name, such as `java/lang/String`. */
  readonly name: string;
  readonly isInterface: boolean;
  readonly superclass: ClassInfo | undefined;
  /** Whether it is in the same run-time package (JVMS 5.3) as the class being verified. */
  readonly samePackageAsCurrent: boolean;
  /** The access flags of a field or method that this class itself declares. */
  declaredMemberFlags(name: string, descriptor: string): number | undefined;
}

/** The classes that the class being verified can name. */
export interface ClassHierarchy {
  /**
   * The class or interface that the defining loader gives for this name, which is never an array's. Whatever this
   * throws passes through the verifier untouched.
   */
  lookup(name: string): ClassInfo;
  /**
   * The class being verified, if it is hidden. Only its `this_class` entry then denotes it, and its name anywhere
   * else means whatever `lookup` gives.
   */
  readonly hiddenClass?: ClassInfo;
}
