import { share } from '@tazza/testkit';

/** These take seconds each, so a commit runs one of them. */
export const costly = share('costly programs', ['exhaustion', 'long-runs', 'churn']);
