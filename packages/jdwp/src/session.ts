import { type Debugger, InspectionError, type Inspector } from '@tazza/inspect';
import type { CommandContext } from './commands/command.ts';
import { COMMAND_SETS } from './commands/index.ts';
import { ErrorCode, JdwpError, REFUSALS } from './constants.ts';
import { type EventSink, Events } from './events.ts';
import { type CommandPacket, commandPacket, replyPacket } from './packets.ts';
import { Reader } from './reader.ts';
import type { Attachment, Connection, Target } from './target.ts';
import { Threads } from './threads.ts';
import { Writer } from './writer.ts';

const EVENT_COMMAND = { commandSet: 64, command: 100 };
/** The program is paused while more events than this are held back. */
const MOST_HELD_EVENTS = 1000;

/** One debugger's time with a VM. */
export class Session implements Attachment, CommandContext, EventSink {
  readonly debugger: Debugger;
  readonly inspector: Inspector;
  readonly target: Target;
  readonly threads: Threads;
  readonly events: Events = new Events(this);
  readonly kept = new Set<number>();
  isEnded = false;
  /** Set once the VM has halted. It is called when the debugger has seen enough. */
  private letDie: (() => void) | undefined;
  private readonly connection: Connection;
  private held: Uint8Array[] | undefined;
  private isCongested = false;
  private lastPacketId = 0;
  private afterReply: (() => void) | undefined;

  constructor(debug: Debugger, target: Target, connection: Connection) {
    this.debugger = debug;
    this.inspector = debug.inspector;
    this.target = target;
    this.connection = connection;
    this.threads = new Threads(debug);
  }

  receive({ id, commandSet, command, data }: CommandPacket): void {
    if (this.isEnded) return;
    const out = this.writer();
    const succeed = (): void => this.send(replyPacket(id, 0, out.finish()));
    const fail = (error: unknown): void => this.send(replyPacket(id, this.codeOf(error, `${commandSet}.${command}`)));
    try {
      const run = COMMAND_SETS[commandSet]?.[command];
      if (!run) throw new JdwpError('NOT_IMPLEMENTED');
      const result = run(new Reader(data, this.inspector), out, this);
      if (result instanceof Promise) result.then(succeed, fail);
      else succeed();
    } catch (error) {
      fail(error);
    }
    const { afterReply } = this;
    this.afterReply = undefined;
    afterReply?.();
  }

  drained(): void {
    this.isCongested = false;
    this.throttle();
  }

  end(): void {
    if (this.isEnded) return;
    this.isEnded = true;
    this.events.clear();
    this.threads.release();
    for (const id of this.kept) this.inspector.ids.unpin(id);
    this.debugger.proceed();
    this.connection.close();
    this.letDie?.();
  }

  /** Tells the debugger that the VM has halted, and resolves when it has no more questions. */
  async reportDeath(): Promise<void> {
    this.holdEvents(false);
    if (!this.isEnded && this.events.reportDeath()) await new Promise<void>((resolve) => (this.letDie = resolve));
    this.end();
  }

  resume(): void {
    this.threads.resume();
    this.letDie?.();
  }

  requireRunning(): void {
    if (this.letDie) throw new JdwpError('VM_DEAD');
  }

  whenAnswered(effect: () => void): void {
    this.afterReply = effect;
  }

  writer(): Writer {
    return new Writer(this.inspector, (id) => this.threads.noteShown(id));
  }

  holdEvents(holds: boolean): void {
    if (holds) {
      this.held ??= [];
      return;
    }
    const { held = [] } = this;
    this.held = undefined;
    for (const packet of held) this.send(packet);
    this.throttle();
  }

  sendEvents(data: Uint8Array): void {
    const packet = commandPacket({ id: (this.lastPacketId = (this.lastPacketId + 1) | 0), ...EVENT_COMMAND, data });
    if (this.held) this.held.push(packet);
    else this.send(packet);
    this.throttle();
  }

  private send(packet: Uint8Array): void {
    if (!this.isEnded && !this.connection.send(packet)) this.isCongested = true;
  }

  /** A program can make events faster than a debugger reads them. */
  private throttle(): void {
    if (this.isEnded) return;
    if (this.isCongested || (this.held?.length ?? 0) > MOST_HELD_EVENTS) this.debugger.pause();
    else if (this.debugger.isPaused) this.debugger.proceed();
  }

  private codeOf(error: unknown, command: string): number {
    if (error instanceof JdwpError) return error.code;
    if (error instanceof InspectionError) return ErrorCode[REFUSALS[error.refusal]];
    this.target.warn(`ERROR: JDWP command ${command} failed: ${String(error)}`);
    return ErrorCode.INTERNAL;
  }
}
