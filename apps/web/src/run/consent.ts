import { computed, signal } from '@preact/signals';
import { withStorage } from '../storage.ts';
import type { NetworkQuestion } from './protocol.ts';

const RELAY = 'tazza-relay';

export interface Asked extends NetworkQuestion {
  /** Only the first answer counts. */
  answer(isAllowed: boolean): void;
}

export const isRelayAddress = (text: string): boolean => /^ws:\/\/(127\.0\.0\.1|localhost):\d{1,5}\/?$/.test(text);

/** What the user lets programs reach. None of it is part of a project, so no link or zip can bring any. */
export class Consent {
  private readonly waiting = signal<readonly Asked[]>([]);
  readonly asked = computed(() => this.waiting.value.at(0));
  /** The address of their `tazza relay`, or empty. */
  readonly relay = signal(withStorage(() => localStorage.getItem(RELAY)) ?? '');
  /** A yes holds while the project is open, and a no for one run. */
  private readonly allowed = new Set<string>();
  private readonly answers = new Map<string, Promise<boolean>>();

  setRelay(address: string): void {
    this.relay.value = address;
    withStorage(() => localStorage.setItem(RELAY, address));
  }

  async ask(question: NetworkQuestion): Promise<boolean> {
    const { protocol, host, port } = question.target;
    const key = `${question.about} ${protocol} ${host} ${port}`;
    // Few hosts redirect, so the user is asked only once one has.
    if (question.about === 'redirect' && !question.target.hasRedirected) return this.allowed.has(key);
    if (!this.allowed.has(key) && !this.answers.has(key)) this.answers.set(key, this.put(question, key));
    return this.answers.get(key) ?? true;
  }

  endRun(): void {
    for (const asked of this.waiting.peek()) asked.answer(false);
    this.answers.clear();
  }

  endProject(): void {
    this.endRun();
    this.allowed.clear();
  }

  private put(question: NetworkQuestion, key: string): Promise<boolean> {
    return new Promise((resolve) => {
      const answer = (isAllowed: boolean): void => {
        if (!this.waiting.peek().includes(asked)) return;
        if (isAllowed) this.allowed.add(key);
        this.waiting.value = this.waiting.peek().filter((other) => other !== asked);
        resolve(isAllowed);
      };
      const asked = { ...question, answer };
      this.waiting.value = [...this.waiting.peek(), asked];
    });
  }
}
