// Runs JUnit's tests from whichever of its jars the project has. The Java beside this is compiled with the tests.
import { externalName, parseClass } from '@tazza/classfile';
import type { Launch } from '@tazza/vm';
import { unzipSync } from 'fflate';
import type { Project } from '../../project/project.ts';
import { Refusal } from '../../project/refusal.ts';
import type { Build } from '../build.ts';
import type { Files } from '../protocol.ts';
import { classesFrom } from '../spec.ts';

const TEXTS = import.meta.glob<string>('./*.java', { query: '?raw', import: 'default', eager: true });

/** A class of each jar that is needed. */
const NEEDED = {
  4: { junit: 'org/junit/runner/JUnitCore', 'hamcrest-core': 'org/hamcrest/SelfDescribing' },
  5: {
    'junit-jupiter-api': 'org/junit/jupiter/api/Test',
    'junit-jupiter-engine': 'org/junit/jupiter/engine/JupiterTestEngine',
    'junit-platform-commons': 'org/junit/platform/commons/JUnitException',
    'junit-platform-engine': 'org/junit/platform/engine/TestEngine',
    opentest4j: 'org/opentest4j/AssertionFailedError',
  },
};
const LAUNCHER = 'org/junit/platform/launcher/Launcher';

export interface Tests {
  /** To compile with the project's. */
  readonly sources: Files<string>;
  launchOf(compiled: Files<Uint8Array>): Launch;
}

const listings = new WeakMap<Uint8Array, Set<string>>();

function namesIn(jar: Uint8Array): Set<string> {
  const names = listings.get(jar) ?? new Set();
  if (!listings.has(jar)) unzipSync(jar, { filter: ({ name }) => (names.add(name), false) });
  listings.set(jar, names);
  return names;
}

export function testsOf({ files }: Project, { tests, jars }: Build): Tests {
  const has = (name: string): boolean => jars.some((path) => namesIn(files[path] as Uint8Array).has(`${name}.class`));
  const versions = ([5, 4] as const).filter((version) => tests.some(({ junit }) => junit === version));
  const missing = versions.flatMap((version) => Object.entries(NEEDED[version]).filter(([, name]) => !has(name)));
  if (missing.length > 0) {
    const names = missing.map(([jar]) => jar).join(', ');
    throw new Refusal(
      `the tests need JUnit's jars. Add junit-platform-console-standalone to the project, or else: ${names}`,
    );
  }
  // An IDE brings its own launcher, so a project may have none.
  const drivers = versions.map((version) => (version === 4 ? 'OnJUnit4' : has(LAUNCHER) ? 'OnLauncher' : 'OnEngine'));
  const names = ['Report', ...drivers, ...(versions.includes(5) ? ['Outcomes'] : [])];
  return {
    sources: Object.fromEntries(names.map((name) => [`tazza/junit/${name}.java`, TEXTS[`./${name}.java`]])),
    launchOf(compiled) {
      const all = Object.values(compiled).map((bytes) => parseClass(bytes));
      const classes = tests.flatMap((source) => classesFrom(source, all)).map(({ name }) => externalName(name));
      return { kind: 'class', what: 'tazza.junit.Report', args: [drivers.join(), ...classes.sort()] };
    },
  };
}
