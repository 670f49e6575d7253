/** How often a full descriptor is tried again at once, before trying only every few milliseconds. */
const EAGER_RETRIES = 50;
const RETRY_MILLISECONDS = 2;

/** Node cannot say when a descriptor has room, except by taking bytes that it would lose if the process ended. */
export class WriteRetry {
  isWaiting = false;
  private retries = 0;
  private readonly retry: () => void;

  constructor(notify: () => void) {
    this.retry = () => ((this.isWaiting = false), notify());
  }

  schedule(): void {
    if (this.isWaiting) return;
    this.isWaiting = true;
    if (this.retries++ < EAGER_RETRIES) setImmediate(this.retry);
    else setTimeout(this.retry, RETRY_MILLISECONDS);
  }

  /** A write has succeeded. */
  reset(): void {
    this.retries = 0;
  }
}
