import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tazzaCommand } from '@tazza/testkit';
import { onTestFinished } from 'vitest';

/** A VM with the debug agent, listening on a free port of the loopback interface. */
export class Debuggee {
  stdout = '';
  stderr = '';

  /** `kind` is `tazza` or `hotspot`. It is killed when the test ends. */
  static async start(kind, jdk, args, options = 'server=y,address=0') {
    const java = kind === 'tazza' ? await tazzaCommand(jdk) : [`${jdk.home}/bin/java`, '-XX:+UseSerialGC'];
    return new Debuggee([...java, `-agentlib:jdwp=transport=dt_socket,${options}`, ...args]);
  }

  constructor([file, ...args]) {
    this.child = spawn(file, args, { env: { ...process.env, LC_ALL: 'C.UTF-8' } });
    onTestFinished(() => this.kill());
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
    return Number((await this.prints(/^Listening for transport dt_socket at address: (\d+)\n/m))[1]);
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
