import { signal } from '@preact/signals';
import { Refusal } from './project/refusal.ts';

export interface Notice {
  readonly text: string;
  readonly isError: boolean;
  readonly undo?: () => void;
  /** Another button. */
  readonly offer?: { label: string; accept(): void };
}

/** The one message that is shown above the editor, until it is dismissed or the next comes. */
export class Notices {
  readonly current = signal<Notice | undefined>(undefined);

  tell(text: string, undo?: () => void): void {
    this.current.value = { text, isError: false, undo };
  }

  warn(text: string): void {
    this.current.value = { text, isError: true };
  }

  dismiss(): void {
    this.current.value = undefined;
  }

  /** Does what the user asked for, and tells them if it cannot be done. */
  async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.warn(error instanceof Refusal ? error.message : `That did not work: ${(error as Error).message}`);
    }
  }
}
