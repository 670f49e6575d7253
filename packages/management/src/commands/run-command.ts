import { type Task, VmError } from '@tazza/loader';
import { ServiceThread } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { describeFailure, executeCommand } from './commands.ts';

class CommandThread extends ServiceThread {
  constructor(vm: Runtime) {
    super(vm, 'Diagnostic Commands');
  }
}

/**
 * Does what `jcmd` does, from JavaScript: runs a line such as `Thread.print -l` on a thread of its own while the program
 * goes on, and resolves to what it prints. It rejects if the command is refused, or if the VM halts first.
 */
export async function runCommand(vm: Runtime, line: string): Promise<string> {
  const command = executeCommand(vm, line);
  return new Promise((resolve, reject) => {
    function* answer(): Task {
      try {
        resolve(yield* command);
      } catch (error) {
        reject(new Error(describeFailure(vm, error)));
      }
    }
    vm.scheduler.halted.then((status) => reject(new VmError(`the VM has halted, with status ${status}`)), reject);
    vm.state(CommandThread).run(answer(), 'running a diagnostic command');
  });
}
