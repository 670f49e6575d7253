import { JavaError } from '@tazza/loader';
import { Mappings } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { importJni, type JniPackage } from './native-code.ts';

/**
 * Makes a mapping whose file has been cut short throw, where machine code can run.
 * @param imported spares the first mapping a wait for the event loop
 */
export function guardMappings(runtime: Runtime, imported?: JniPackage): void {
  runtime.state(Mappings).guardOpener = function* (vm) {
    const { MappingGuard, koffiPlatform } = imported ?? ((yield importJni()) as JniPackage);
    try {
      return MappingGuard.open(vm, koffiPlatform());
    } catch (error) {
      if (error instanceof JavaError) return undefined;
      throw error;
    }
  };
}
