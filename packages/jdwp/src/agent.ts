import { Debugger, type Inspector } from '@tazza/inspect';
import { Session } from './session.ts';
import { type Attachment, checkTarget, type Connection, type Target } from './target.ts';

/** A VM's end of JDWP. It serves one debugger at a time, over any transport. */
export class JdwpAgent {
  private readonly debugger: Debugger;
  private readonly target: Target;
  private session: Session | undefined;

  /** Make it before the program starts: from then on compiled code keeps the variables that a debugger may want. */
  constructor(inspector: Inspector, target: Target) {
    checkTarget(target);
    this.debugger = new Debugger(inspector, (hits) => this.session?.events.report(hits));
    this.target = target;
  }

  get isAttached(): boolean {
    return this.session?.isEnded === false;
  }

  /** For a debugger that has shaken hands. Give its commands to what this returns. */
  attach(connection: Connection): Attachment {
    if (typeof connection?.send !== 'function' || typeof connection.close !== 'function')
      throw new TypeError('connection must be an object with the functions send and close');
    if (this.isAttached) throw new Error('a debugger is already attached');
    return (this.session = new Session(this.debugger, this.target, connection));
  }

  /** Tells a debugger that has attached before the program that the VM is about to run it. */
  reportStart(suspends: boolean): void {
    const main = this.debugger.inspector.platformThreads().find(({ isDaemon }) => !isDaemon);
    if (main && this.isAttached) this.session?.events.reportStart(main, suspends);
  }

  /** Call it when the VM has halted. It resolves once the debugger has let go. */
  async reportDeath(): Promise<void> {
    await this.session?.reportDeath();
  }
}
