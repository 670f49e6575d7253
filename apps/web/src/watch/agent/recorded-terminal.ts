import type { Keyboard } from '@tazza/vm/replay';
import { type Input, KEPT_CHARACTERS, type Output } from '../../run/protocol.ts';
import type { RunningProgram } from '../../seams.ts';

/** The terminal of a run that can go back. What has been typed stays, and is given again when the program asks. */
export class RecordedTerminal implements Keyboard {
  /** What goes back with the VM. */
  readonly state = { given: 0, isWanted: false, isRead: false, output: [] as Output[], length: 0 };
  private readonly program: RunningProgram;
  private readonly typed: readonly Input[];
  /** The indexes of the lines that a read has waited for. Given any sooner, they would show before their prompts. */
  private readonly awaited = new Set<number>();

  constructor(program: RunningProgram, onTyped: () => void) {
    this.program = program;
    this.typed = program.divert({
      typed: onTyped,
      wanted: (isRead) => {
        this.state.isWanted = true;
        this.state.isRead ||= isRead;
        this.askIfEmpty();
      },
      shown: (output) => this.keep(output),
    });
  }

  get isDue(): boolean {
    const { given, isWanted, isRead } = this.state;
    return given < this.typed.length && (this.awaited.has(given) ? isRead : isWanted);
  }

  giveLine(): void {
    const { state } = this;
    if (state.isRead) this.awaited.add(state.given);
    state.isWanted = state.isRead = false;
    this.program.give(this.typed[state.given++]);
  }

  /** Call once {@link state} has been restored. */
  redraw(): void {
    this.program.rewind(this.state.output);
    this.askIfEmpty();
  }

  private askIfEmpty(): void {
    if (this.state.isRead && !this.isDue) this.program.give(undefined);
  }

  private keep(output: readonly Output[]): void {
    const { state } = this;
    state.output.push(...output);
    for (const [, text] of output) state.length += text.length;
    while (state.output.length > 0 && state.length - state.output[0][1].length > KEPT_CHARACTERS)
      state.length -= (state.output.shift() as Output)[1].length;
  }
}
