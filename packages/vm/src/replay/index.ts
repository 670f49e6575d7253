// For Tazza's web page. It may change in any release.
export { type Keyboard, type Mark, Timeline, type TimelineOptions } from './timeline.ts';
