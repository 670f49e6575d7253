// A VM in this process with the network of a page, over Node's `fetch`.
import { BrowserHost } from '@tazza/natives/browser';
import { compile, hotspot, share, startVm, testJdks } from '@tazza/testkit';
import { onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { attachNetwork } from '../src/index.ts';

const oldest = testJdks().reduce((a, b) => (a.feature <= b.feature ? a : b));
const sources = ['Http', 'Sockets', 'Reach'].map((name) => new URL(`${name}.java`, import.meta.url));
const classes = await compile(sources, { jdk: oldest });

/** The programs are too brief for a JIT to pay, and would spend half their time on reading the JDK's certificates. */
const QUICK = ['-Xint', '-Djavax.net.ssl.trustStore=NONE'];

/** Each run takes one of the longer tests. */
export const longer = (name) => test.runIf(share('network', ['off', 'failures', 'own sockets'], 1).includes(name));

/** What the program prints. */
export async function inPage(args, policy, { jdk, origin = 'http://localhost:1' } = {}) {
  vi.stubGlobal('origin', origin);
  vi.stubGlobal(
    'WebSocket',
    class extends WebSocket {
      constructor(url, protocols) {
        super(url, protocols, { origin });
      }
    },
  );
  onTestFinished(() => vi.unstubAllGlobals());
  const page = new BrowserHost();
  const natives = attachNetwork(page, { policy });
  const parts = ({ host }) => ({ natives, host: Object.assign(host, { network: () => page.network() }) });
  const { launch } = await startVm([...QUICK, '-cp', classes, ...args], { jdk, parts });
  const { stdout, stderr } = await launch().finally(() => page.dispose());
  return stdout + stderr;
}

export async function onHotSpot(args, jdk) {
  return (await hotspot([...QUICK, '-cp', classes, ...args], { jdk })).stdout;
}

/** A line for each way and address. */
export async function reach(pairs, policy, { flags = [], ...options } = {}) {
  return (await inPage([...flags, 'Reach', ...pairs.flat()], policy, options)).trimEnd().split('\n');
}
