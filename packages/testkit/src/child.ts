// What `tazzaCommand` starts: `java`, with its process to itself.
import { parseCommandLine } from '@tazza/launcher';
import { writeFully } from '@tazza/natives/node';
import { runJava } from '@tazza/vm/node';

const [cacheFolder, buildId, ...args] = process.argv.slice(2);
const print = (line: string, stream = 'stderr'): void =>
  writeFully(stream === 'stdout' ? 1 : 2, Buffer.from(`${line}\n`));

async function main(): Promise<number> {
  const command = parseCommandLine(args, process.env, print);
  if ('text' in command) return (print(command.text, command.stream), command.status);
  const ownProcess = { ignoredSignals: [], command: [process.execPath, ...process.execArgv, ...process.argv.slice(1)] };
  return runJava({ ...command, cacheFolder, buildId, host: { ownProcess } });
}

void main()
  .catch((error: Error) => (print(`Error: ${error.message}`), 1))
  .then((status) => process.exit(status));
