import type { Example } from '../seams.ts';

export const guidedExamples: readonly Example[] = [];
