import type { Runtime } from '@tazza/runtime';

/** A VM whose class library has started. The `Vm` of `@tazza/vm` is one. */
export interface EmbeddableVm {
  readonly runtime: Runtime;
  /** Runs a program, and resolves to its exit status. The VM has halted by then. */
  launch(launch: { kind: 'class' | 'jar'; what: string; args: string[] }): Promise<number>;
  /** Puts what has stopped the VM into words. */
  explain(failure: unknown): unknown;
  dispose(): Promise<void>;
}
