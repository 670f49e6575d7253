// node tools/native-coverage [--all] [--module NAME] [--check]
// Counts the native methods of each installed JDK and names those that are missing. --all names the others too.
// --check looks only for faults in the declarations.
import { parseArgs } from 'node:util';
import { testJdks } from '../test-jdk.js';
import { nativeCoverage } from './coverage.js';
import { faultsOf } from './faults.js';
import { declarations } from './sources.js';

const { values } = parseArgs({
  options: { all: { type: 'boolean' }, check: { type: 'boolean' }, module: { type: 'string', default: 'java.base' } },
});

for (const fault of faultsOf(declarations, testJdks())) {
  console.log(fault);
  process.exitCode = 1;
}

for (const jdk of values.check ? [] : testJdks()) {
  const methods = nativeCoverage(jdk, values.module);
  const count = (wanted) => `${methods.filter(({ status }) => status === wanted).length} ${wanted}`;
  console.log(
    `JDK ${jdk.version}, ${values.module}: ${['implemented', 'unreachable', 'missing'].map(count).join(', ')}`,
  );
  for (const { method, status, reason } of methods) {
    if (values.all || status === 'missing')
      console.log(`  ${status.padEnd(11)} ${method}${reason ? `: ${reason}` : ''}`);
    if (status === 'missing') process.exitCode = 1;
  }
}
