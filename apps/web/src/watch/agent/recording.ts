import { builtInCollectors } from '@tazza/heap-gc';
import type { Debugger } from '@tazza/inspect';
import { Timeline } from '@tazza/vm/replay';
import type { WatchTarget } from '../../seams.ts';
import { RecordedTerminal } from './recorded-terminal.ts';

export interface RecordingOptions {
  readonly startTime: number;
  collect(): void;
  /** What else goes back with the VM. */
  readonly saved: readonly object[];
}

/** A run's timeline, joined to its terminal and its files. */
export class Recording {
  readonly timeline: Timeline;
  private readonly terminal: RecordedTerminal;

  constructor(debug: Debugger, { program, parts, spec }: WatchTarget, { startTime, collect, saved }: RecordingOptions) {
    const terminal = (this.terminal = new RecordedTerminal(program, () => this.timeline.offerInput()));
    // A collector of the user's may keep its state where it cannot be saved.
    const canSave = Object.hasOwn(builtInCollectors, spec.settings.collector);
    this.timeline = new Timeline(debug, {
      startTime,
      collect,
      keyboard: terminal,
      saved: canSave ? [...saved, terminal.state, program.input, parts.host.files, parts.host.network()] : undefined,
      flush: () => program.flush(),
      onLaterEnd: (ending) => program.end(ending),
    });
  }

  goBack(index: number, onRestored: () => void): Promise<boolean> {
    return this.timeline.goBack(index, () => (this.terminal.redraw(), onRestored()));
  }
}
