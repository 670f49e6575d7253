import type { CollectorDefinition } from './collector.ts';
import { builtInCollectors } from './collectors/index.ts';
import { isObject, wrongArgument } from './expectations.ts';

/** The built-in collector of that name, or else the definition itself. */
export async function findCollector(collector: string | CollectorDefinition): Promise<CollectorDefinition> {
  if (typeof collector === 'string' && Object.hasOwn(builtInCollectors, collector))
    return builtInCollectors[collector]();
  if (isObject(collector) && typeof collector.create === 'function') return collector;
  throw wrongArgument('collector', `a definition, or one of ${Object.keys(builtInCollectors).join(', ')}`, collector);
}
