import type { NetworkOptions, NetworkTarget } from '@tazza/network';
import type { FromWorker, NetworkQuestion, RunMessage } from '../run/protocol.ts';

const NO_RELAY = 'Start `tazza relay --allow HOST:PORT`, and enter its address in Settings';
const IN_SANDBOX = 'A project with its own collector has none: choose a built-in collector in Settings';
const STEPPING = 'Going back a step would repeat each request: run the program without stepping or breakpoints';

/** Has the page ask its user before a program reaches anything. */
export class NetworkQuestions {
  private readonly post: (message: FromWorker) => void;
  private readonly waiting = new Map<number, (isAllowed: boolean) => void>();
  /** Across runs, so that a late answer cannot meet the next program's question. */
  private static count = 0;

  constructor(post: (message: FromWorker) => void) {
    this.post = post;
  }

  optionsFor({ spec: { files, settings }, request, relay }: RunMessage): NetworkOptions {
    if (Object.hasOwn(files, settings.collector)) return { advice: { off: IN_SANDBOX } };
    if (request?.flags?.Deterministic === 'true') return { advice: { off: STEPPING } };
    const policy = {
      allow: (target: NetworkTarget) => this.ask({ about: 'host', target }),
      redirects: (target: NetworkTarget) => this.ask({ about: 'redirect', target }),
      // The question about a WebSocket says that it carries them.
      cookies: ({ protocol }: NetworkTarget) => protocol.startsWith('ws'),
      relay,
    };
    return { policy, advice: { noRelay: NO_RELAY } };
  }

  answer(id: number, isAllowed: boolean): void {
    this.waiting.get(id)?.(isAllowed);
    this.waiting.delete(id);
  }

  private ask(question: NetworkQuestion): Promise<boolean> {
    const id = ++NetworkQuestions.count;
    this.post({ type: 'question', id, question });
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }
}
