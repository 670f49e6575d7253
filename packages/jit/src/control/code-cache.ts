import { type JavaClass, MethodRecord } from '@tazza/loader';
import type { CompiledCall } from '@tazza/runtime';
import type { CodeTable } from '../batch.ts';
import type { Compilation } from '../compile.ts';
import type { Site } from '../sites.ts';

export interface Installed {
  readonly code: Compilation;
  failures: number;
}

export interface OwnedSite extends CompiledCall {
  readonly site: Site;
  readonly owner: Installed;
}

/** The code that may run, its sites, and the classes that it counts on. */
export class CodeCache {
  readonly all = new Set<Installed>();
  private readonly table: CodeTable;
  private readonly u32: Uint32Array;
  private readonly sites: (OwnedSite | undefined)[] = [undefined];
  private readonly freeSites: number[] = [];
  /** The code that counts on methods of a class not being overridden. */
  private readonly dependents = new Map<JavaClass, Set<Installed>>();
  /** Code whose frames may still be unwinding, so its sites must stay. */
  private readonly dropped: Installed[] = [];

  constructor(table: CodeTable, u32: Uint32Array) {
    this.table = table;
    this.u32 = u32;
  }

  reserveSite(): number {
    return this.freeSites.pop() ?? this.sites.push(undefined) - 1;
  }

  releaseSite(number: number): void {
    this.sites[number] = undefined;
    this.freeSites.push(number);
  }

  siteAt(number: number): OwnedSite {
    return this.sites[number] as OwnedSite;
  }

  /** `adapter` is for the code of a whole method. */
  add(code: Compilation, adapter: number): Installed {
    const owner = { code, failures: 0 };
    this.all.add(owner);
    for (const [number, site] of code.sites)
      this.sites[number] = { site, owner, frame: site.frame, frameUnits: code.frameUnits };
    for (const { type } of code.assumptions.notOverridden) {
      if (!this.dependents.get(type)?.add(owner)) this.dependents.set(type, new Set([owner]));
    }
    this.setEntry(code, code.index, adapter);
    return owner;
  }

  /** Returns false if it was dropped before. */
  drop(installed: Installed): boolean {
    if (!this.all.delete(installed)) return false;
    for (const { type } of installed.code.assumptions.notOverridden) {
      const dependents = this.dependents.get(type);
      if (dependents?.delete(installed) && dependents.size === 0) this.dependents.delete(type);
    }
    this.setEntry(installed.code, 0, 0);
    this.dropped.push(installed);
    return true;
  }

  /** No frame of the code that was dropped may be left. */
  freeDropped(): void {
    for (const { code } of this.dropped.splice(0)) {
      for (const site of code.sites.keys()) this.releaseSite(site);
      for (const root of code.roots) this.u32[root >>> 2] = 0;
      this.table.release(code.index);
    }
  }

  /** The code that took for final a method which this new class overrides. */
  brokenBy(javaClass: JavaClass): Installed[] {
    const broken = [];
    for (let type = javaClass.superclass; type; type = type.superclass) {
      for (const installed of this.dependents.get(type) ?? []) {
        const isBroken = installed.code.assumptions.notOverridden.some(
          ({ type: root, method }) => root === type && javaClass.declaredMethod(method.name, method.descriptor),
        );
        if (isBroken) broken.push(installed);
      }
    }
    return broken;
  }

  private setEntry({ method, loopBci }: Compilation, entry: number, adapter: number): void {
    if (loopBci !== undefined) return;
    method.setWord(MethodRecord.entry, entry);
    method.setWord(MethodRecord.adapter, adapter);
  }
}
