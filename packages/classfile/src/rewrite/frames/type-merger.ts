import type { Hierarchy } from './hierarchy.ts';
import { componentOf } from './types.ts';

/**
 * Finds one type for two classes that meet in a method. The compiler that wrote the method knew all its classes, so
 * what its frame declares there is taken unless the class path shows it to be wrong.
 */
export class TypeMerger {
  private readonly hierarchy: Hierarchy;
  /** The supertypes that declared frames have vouched for. They serve again where an edit adds a frame. */
  private readonly vouched = new Map<string, Set<string>>();

  constructor(hierarchy: Hierarchy) {
    this.hierarchy = hierarchy;
  }

  /** Whether `declared` can stand for both. */
  accepts(declared: string, a: string, b: string): boolean {
    if ([a, b].some((type) => this.hierarchy.isSubtype(type, declared) === false)) return false;
    this.vouch(a, declared);
    this.vouch(b, declared);
    return true;
  }

  /** Throws `UnknownClassError` if nothing tells. */
  merge(current: string, incoming: string): string {
    if (this.isSubtype(incoming, current)) return current;
    return this.isSubtype(current, incoming) ? incoming : this.hierarchy.commonSuperclass(current, incoming);
  }

  private vouch(type: string, supertype: string): void {
    this.vouched.set(type, (this.vouched.get(type) ?? new Set<string>()).add(supertype));
    const [component, superComponent] = [componentOf(type), componentOf(supertype)];
    if (component && superComponent) this.vouch(component, superComponent);
  }

  private isSubtype(type: string, of: string): boolean {
    const seen = new Set([type]);
    for (const name of seen) for (const supertype of this.vouched.get(name) ?? []) seen.add(supertype);
    return seen.has(of) || this.hierarchy.isSubtype(type, of) === true;
  }
}
