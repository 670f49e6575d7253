import { callSites } from './call-sites.js';
import { intrinsics } from './intrinsics.js';
import { longWork } from './long-work.js';
import { methodHandles } from './method-handles.js';
import { monitors } from './monitors.js';
import { patterns } from './patterns.js';
import { threads } from './threads.js';
import { varHandles } from './var-handles.js';

/**
 * What only some programs use. Each has rules for `values`, which are of type `long`, and for `statements`, and may need
 * a `release` of Java.
 */
export const FEATURES = { varHandles, methodHandles, callSites, patterns, intrinsics, monitors, threads, longWork };

/** Those that have the most cases come up most often. */
export const USUAL_FEATURES = [
  ...Object.keys(FEATURES),
  'varHandles',
  'varHandles',
  'methodHandles',
  'intrinsics',
  'intrinsics',
];

export const IMPORTS =
  `lang.foreign lang.invoke lang.ref math nio nio.charset util util.concurrent util.concurrent.locks
  util.function util.zip`.split(/\s+/);
