import { BrowserHost, InputPipe } from '@tazza/natives/browser';
import type { CreateVmOptions } from './api.ts';

function inputOf(given: CreateVmOptions['stdin'] = ''): InputPipe {
  const pipe = new InputPipe();
  const end = (): void => pipe.end();
  const pump = async (): Promise<void> => {
    for await (const chunk of typeof given === 'string' || given instanceof Uint8Array ? [given] : given) {
      pipe.push(chunk);
    }
  };
  pump().then(end, end);
  return pipe;
}

/** The host that these options ask for, in a page or a worker. */
export function browserHostOf({ host, stdin, stdout, stderr, environment }: CreateVmOptions): BrowserHost {
  if (host instanceof BrowserHost) return host;
  if (host) throw new TypeError('in a browser, host must be a BrowserHost');
  return new BrowserHost({
    stdin: inputOf(stdin),
    stdout: stdout && ((bytes) => stdout.write(bytes)),
    stderr: stderr && ((bytes) => stderr.write(bytes)),
    environment,
  });
}
