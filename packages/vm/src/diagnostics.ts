import { formatClassHistogram, formatThreadDump, writeHeapDump } from '@tazza/inspect';
import { PropertySources } from '@tazza/jdk-shim';
import { Diagnostics } from '@tazza/management';
import { Host } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import type { VmParts } from './assemble.ts';
import { Logs } from './logs.ts';

/** What the management beans and the tools that attach get from `@tazza/inspect`. */
export class VmDiagnostics extends Diagnostics {
  readonly logs: Logs;
  private readonly vm: Runtime;

  constructor(vm: Runtime, parts: VmParts) {
    super();
    this.vm = vm;
    this.logs = new Logs(vm, parts);
  }

  threadDump(withSynchronizers: boolean): string {
    const now = new Date(this.vm.provided(Host).currentTimeMillis());
    const time = new Date(now.getTime() - now.getTimezoneOffset() * 60_000)
      .toISOString()
      .slice(0, 19)
      .replace('T', ' ');
    const [name, version, info] = ['name', 'version', 'info'].map((key) =>
      this.vm.provided(PropertySources).vm.get(`java.vm.${key}`),
    );
    return formatThreadDump(this.vm, { time, vmDescription: `${name} (${version} ${info})`, withSynchronizers });
  }

  classHistogram(): string {
    return formatClassHistogram(this.vm);
  }

  writeHeapDump(sink: (bytes: Uint8Array) => void): void {
    writeHeapDump(this.vm, sink);
  }
}
