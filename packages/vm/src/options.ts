import { DEFAULT_COLLECTOR } from '@tazza/heap-gc';
import type { JdwpOptions } from '@tazza/jdwp';
import type { Assertions } from '@tazza/natives/internal';

/** How a VM is set up: what the options of `java` say, parsed. Sizes are in bytes. */
export interface VmOptions {
  /** From `-D` and the launcher: `java.class.path`, `sun.java.command`, `jdk.module.*` and so on. */
  properties: Map<string, string>;
  /** The VM's options as `RuntimeMXBean.getInputArguments` reports them. */
  vmArguments: string[];
  /** The name of a built-in collector, or a module specifier. */
  collector: string;
  maxHeapSize?: number;
  initialHeapSize?: number;
  stackSize?: number;
  maxMetaspaceSize?: number;
  maxDirectMemorySize?: number;
  mode: 'mixed' | 'interpreted' | 'compiled';
  /** Whether to start from a snapshot. */
  share: boolean;
  /** Which classes are verified: `remote` leaves out those of the bootstrap loader. */
  verify: 'none' | 'remote' | 'all';
  enablePreview: boolean;
  assertions: Assertions;
  /** Folders and jars that the bootstrap loader searches after the JDK's image. */
  bootClassPath: string[];
  /** What follows each `-javaagent:`, that is `JAR` or `JAR=OPTIONS`. */
  agents: string[];
  /** From `-agentlib:jdwp`. It needs Node. */
  debugAgent?: JdwpOptions;
  verboseClass: boolean;
  /** Set to log collections: to a file, or else to standard output. */
  gcLog?: { file?: string };
  /** Every `-XX` flag by name. Booleans are `true` or `false`; numbers are decimal, with any suffix multiplied out. */
  flags: Map<string, string>;
}

/** What the VM is started for. */
export type Launch = {
  /** Where to print the version first: `java` uses standard error for `-version`, standard output for `--version`. */
  showVersion?: 'stdout' | 'stderr';
} & (
  | { kind: 'class' | 'jar' | 'module' | 'source'; what: string; args: string[] }
  | { kind: 'version' | 'list-modules' | 'describe-module'; what?: string }
);

/** What `java` does when it is given no option. */
export function defaultOptions(): VmOptions {
  return {
    properties: new Map(),
    vmArguments: [],
    collector: DEFAULT_COLLECTOR,
    mode: 'mixed',
    share: true,
    verify: 'remote',
    enablePreview: false,
    assertions: { user: false, system: false, directives: [] },
    bootClassPath: [],
    agents: [],
    verboseClass: false,
    flags: new Map(),
  };
}
