import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { onTestFinished } from 'vitest';
import { testJdk } from '../../../../tools/test-jdk.js';
import { Workbench } from '../harness.js';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const SOURCE = path('Watched.java');

/** The number of the line that ends in that comment. */
export function lineOf(comment) {
  const lines = readFileSync(SOURCE, 'utf8').split(/\r?\n/);
  return lines.findIndex((line) => line.endsWith(`// ${comment}`)) + 1;
}

export async function buildFixture() {
  const bench = new Workbench();
  // Under `node_modules`, vitest leaves the bundle to Node.
  const outfile = join(bench.folder, 'node_modules/entry.cjs');
  const [classes] = await Promise.all([
    bench.compile({ home: testJdk() }, [SOURCE]),
    build({
      entryPoints: [path('entry.js')],
      outfile,
      bundle: true,
      platform: 'node',
      conditions: ['@tazza/source'],
      nodePaths: [path('../../node_modules')],
      external: ['koffi'],
      define: { 'import.meta.url': JSON.stringify(import.meta.url) },
    }),
  ]);
  rmSync(join(classes, 'Watched$Absent.class'));
  const api = (await import(pathToFileURL(outfile).href)).default;

  /** A VM that is ready to run one method of the program. With `stdin` its run is one that can be replayed. */
  async function prepare(method, collector, stdin) {
    const options = {
      ...api.defaultOptions(),
      properties: new Map([['java.class.path', classes]]),
      maxHeapSize: 32 * 2 ** 20,
      ...(stdin && { mode: 'interpreted', flags: new Map([['Deterministic', 'true']]) }),
    };
    const jdk = api.findJdk({ env: process.env });
    const parts = await api.partsOf({ jdk, options, cacheFolder: bench.folder, buildId: 'views' });
    const host = new api.EmbeddedHost({});
    const open = host.openStandardStream.bind(host);
    host.openStandardStream = (stream) => (stream === 0 && stdin) || open(stream);
    const vm = await api.createVm({
      ...parts,
      collector: collector ?? parts.collector,
      host,
    });
    onTestFinished(() => vm.dispose());
    const inspector = new api.Inspector(vm.runtime);
    let ended, control, onHit;
    const finish = () => {
      control?.proceed();
      return (ended ??= vm.launch({ kind: 'class', what: 'Watched', args: [method] }));
    };
    const pauseAt = async (comment) => {
      control ??= new api.Debugger(inspector, () => onHit(control.pause()));
      const request = control.request({ kind: 'line', sourceFile: 'Watched.java', line: lineOf(comment) });
      const status = await Promise.race([new Promise((resolve) => (onHit = resolve)), finish()]);
      if (status !== undefined) throw new Error(`the program ended with ${status} before "${comment}"`);
      request.cancel();
    };
    return { inspector, finish, pauseAt };
  }
  return { ...api, prepare, remove: () => bench.remove() };
}
