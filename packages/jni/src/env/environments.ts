import type { JavaThread, ThreadAccess } from '@tazza/runtime';
import { Environment } from './environment.ts';
import type { Shared } from './shared.ts';

/** The `JNIEnv` of each thread that has called C. */
export class Environments {
  private readonly vm: ThreadAccess;
  private readonly shared: Shared;
  private readonly byThread = new Map<JavaThread, Environment>();
  private latest: Environment | undefined;
  private nextSweep = 0;

  constructor(shared: Shared) {
    this.vm = shared.vm;
    this.shared = shared;
  }

  /** That of the running thread. */
  get current(): Environment {
    const { thread } = this.vm;
    if (this.latest?.thread === thread) return this.latest;
    return (this.latest = this.byThread.get(thread) ?? this.add(thread));
  }

  get all(): Environment[] {
    return [...this.byThread.values()];
  }

  forget(env: Environment): void {
    this.byThread.delete(env.thread);
    this.latest = undefined;
    env.free();
  }

  /** Those of threads that have ended are freed whenever the number has doubled. */
  private add(thread: JavaThread): Environment {
    const { byThread, vm } = this;
    if (byThread.size >= this.nextSweep) {
      for (const [owner, env] of byThread) if (vm.threads.all.get(owner.address) !== owner) this.forget(env);
      this.nextSweep = 2 * byThread.size;
    }
    const env = new Environment(this.shared, thread);
    byThread.set(thread, env);
    return env;
  }
}
