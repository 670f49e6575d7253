import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

/** A VM with the debug agent, listening on a free port of the loopback interface. */
export class Debuggee {
  stdout = '';
  stderr = '';

  /** `kind` is `tazza` or `hotspot`. */
  constructor(bench, kind, jdk, args, options = 'server=y,address=0') {
    const [file, ...first] =
      kind === 'tazza'
        ? [process.execPath, join(bench.folder, 'dist/tazza.js'), '--jdk', jdk.home]
        : [`${jdk.home}/bin/java`, '-XX:+UseSerialGC'];
    const env = { ...process.env, LC_ALL: 'C.UTF-8', TAZZA_CACHE_DIR: bench.cache };
    const command = [...first, `-agentlib:jdwp=transport=dt_socket,${options}`, ...args];
    this.child = spawn(file, command, { env, timeout: 110_000, killSignal: 'SIGKILL' });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.ended = once(this.child, 'close').then(([status, signal]) => status ?? signal);
  }

  /** Resolves to the match, once the output has one. */
  async prints(pattern, stream = 'stdout') {
    while (!pattern.test(this[stream])) {
      const status = await Promise.race([once(this.child[stream], 'data').then(() => undefined), this.ended]);
      if (status !== undefined && !pattern.test(this[stream]))
        throw new Error(`it ended with ${status} before printing ${pattern}:\n${this.stdout}${this.stderr}`);
    }
    return pattern.exec(this[stream]);
  }

  async port() {
    return Number((await this.prints(/^Listening for transport dt_socket at address: (\d+)\n/))[1]);
  }

  /** What it printed, but for the agent's greetings, and its status. */
  async result() {
    const status = await this.ended;
    return { status, stdout: this.stdout.replace(/^Listening for .*\n/gm, ''), stderr: this.stderr };
  }

  kill() {
    this.child.kill('SIGKILL');
  }
}
