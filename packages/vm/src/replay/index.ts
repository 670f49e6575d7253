// Records a deterministic run, and takes it back to where it has been.
export { type Keyboard, type Mark, Timeline, type TimelineOptions } from './timeline.ts';
