// jdk.jfr's messages, as HotSpot's unified logging prints them by default.
import { Host, Settings } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';

export const Level = { Info: 3, Warning: 4, Error: 5, Off: 6 } as const;
const LEVEL_NAMES = ['', 'trace', 'debug', 'info', 'warning', 'error', 'off'];
export const STARTUP = 'jfr,startup';

/** The least level that is printed. `-Xlog` can raise it. */
export function levelOf(vm: Runtime, tags: string): number {
  let level: number = tags === STARTUP ? Level.Info : Level.Warning;
  for (const argument of vm.provided(Settings).vmArguments) {
    if (argument === '-Xlog:disable') level = Level.Off;
    for (const selection of /^-Xlog:([^:]*)/.exec(argument)?.[1].split(',') ?? []) {
      const [, selected, star, name] = /^([\w+]+)(\*?)=(warning|error|off)$/.exec(selection) ?? [];
      const wanted = selected?.replaceAll('+', ',');
      if (wanted === 'all' || wanted === tags || (star && tags.startsWith(wanted))) level = LEVEL_NAMES.indexOf(name);
    }
  }
  return level;
}

export function log(vm: Runtime, tags: string, level: number, text: string): void {
  if (level < levelOf(vm, tags)) return;
  const host = vm.provided(Host);
  const seconds = Math.max(host.currentTimeMillis() - host.usage().startTime, 0) / 1000;
  host.writeLine(1, `[${seconds.toFixed(3)}s][${LEVEL_NAMES[level]}][${tags}] ${text}`);
}
