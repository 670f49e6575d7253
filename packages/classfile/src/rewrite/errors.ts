/** The edited class cannot be written. The message names the method and the cause. */
export class RewriteError extends Error {
  override readonly name = 'RewriteError';
}

/** Two types meet, and the class path lacks what would tell their common superclass. */
export class UnknownClassError extends RewriteError {}
