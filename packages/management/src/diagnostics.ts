/** The views of a VM that its management beans hand out. Give them to a VM with `vm.provide`. Each needs a safepoint. */
export abstract class Diagnostics {
  /** `-verbose:class` and `-verbose:gc`, which may change while the VM runs. */
  abstract readonly logs: { classes: boolean; collections: boolean };

  /** As `jstack` prints it. */
  abstract threadDump(withSynchronizers: boolean): string;
  /** As `jmap -histo` prints it. */
  abstract classHistogram(): string;
  /** In the HPROF format. */
  abstract writeHeapDump(sink: (bytes: Uint8Array) => void): void;
}
