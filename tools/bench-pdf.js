// node tools/bench-pdf.js [FILE.pdf] [FLAG...]: milliseconds for PDFBox to render a page, warm, beside HotSpot.
// It needs a build, and Debian's libpdfbox2-java or else PDFBox's jars in CLASSPATH. The flags are for Tazza.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { root } from './setup/shell.js';
import { testJdk } from './test-jdk.js';

const PAGES = 300;
const DEBIAN_JARS = ['pdfbox2', 'fontbox2', 'commons-logging'].map((name) => `/usr/share/java/${name}.jar`).join(':');

const jdk = testJdk();
const flags = process.argv.slice(2);
const given = flags[0]?.endsWith('.pdf') ? resolve(flags.shift()) : undefined;
const folder = mkdtempSync(join(tmpdir(), 'tazza-bench-'));
const run = (command, ...args) =>
  execFileSync(command, args, { cwd: folder, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });
try {
  const classPath = ['-cp', `${process.env.CLASSPATH ?? DEBIAN_JARS}:.`];
  const program = [...classPath, '-Djava.awt.headless=true', '-Dpdfbox.fontcache=.', 'Pdf'];
  const vms = {
    HotSpot: [join(jdk, 'bin/java'), '-XX:+UseSerialGC'],
    Tazza: [process.execPath, join(root, 'apps/cli/bin/tazza.js'), '--jdk', jdk, ...flags],
  };
  run(join(jdk, 'bin/javac'), ...classPath, '-d', '.', join(root, 'tools/bench/Pdf.java'));
  if (!given) run(...vms.HotSpot, ...program, 'write', 'page.pdf', join(root, 'apps/cli/dist/assets/DejaVuSans.ttf'));
  const [hotspot, tazza] = Object.entries(vms).map(([name, vm]) => {
    const [checksum, time, cpu] = run(...vm, ...program, 'render', given ?? 'page.pdf', String(PAGES))
      .split(' ')
      .map(Number);
    console.log(`${name}: ${time.toFixed(1)} ms a page, and ${cpu.toFixed(1)} ms of CPU`);
    return { checksum, time, cpu };
  });
  const ratio = (key) => (tazza[key] / hotspot[key]).toFixed(2);
  const pixels = tazza.checksum === hotspot.checksum ? 'the same' : 'not the same';
  console.log(`${ratio('time')} times as long, and ${ratio('cpu')} times the CPU. The pixels are ${pixels}.`);
} finally {
  rmSync(folder, { recursive: true });
}
