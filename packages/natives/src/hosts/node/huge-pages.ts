import { Libc } from './libc.ts';
import { IS_LINUX } from './system.ts';

const MADV_HUGEPAGE = 14;

/** Many Linux systems give huge pages only to those who ask. Where that cannot be done, it does nothing. */
export function useHugePages(pages: Uint8Array): void {
  const libc = new Libc();
  try {
    if (IS_LINUX && libc.isAvailable()) libc.call('madvise', pages, pages.length, MADV_HUGEPAGE);
  } catch {
    // The kernel was built without them.
  }
}
