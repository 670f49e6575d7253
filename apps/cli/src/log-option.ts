import type { VmOptions } from '@tazza/vm';

/**
 * Applies what follows `-Xlog:`, that is `SELECTIONS[:OUTPUT[:DECORATORS[:OUTPUT-OPTIONS]]]`. Tazza logs collections and
 * class loading. Other tags name parts of HotSpot, so they select nothing.
 */
export function applyLogOption(options: VmOptions, text: string): void {
  if (text === 'disable') {
    options.gcLog = undefined;
    options.verboseClass = false;
    return;
  }
  const [, selections, output = ''] = /^([^:]*)(?::((?:"[^"]*"|[^:])*))?/.exec(text)!;
  const target = output.replace(/^file=/, '').replaceAll('"', '');
  const isStandardOutput = target === '' || output === 'stdout';

  for (const selection of (selections || 'all').split(',')) {
    const [tags, level = 'info'] = selection.split('=');
    const isOn = ['trace', 'debug', 'info'].includes(level);
    if (['all', 'gc', 'gc*'].includes(tags)) {
      const file = output === 'stderr' ? '/dev/stderr' : target.replace('%p', String(process.pid));
      if (isOn) options.gcLog = isStandardOutput ? {} : { file };
      else if (options.gcLog?.file === (isStandardOutput ? undefined : file)) options.gcLog = undefined;
    }
    if (isStandardOutput && ['all', 'class*', 'class+load', 'class+load*'].includes(tags)) options.verboseClass = isOn;
  }
}
