import { compile, tazza } from '@tazza/testkit';
import { expect, test } from 'vitest';

test('with no X server to reach, a program is headless, and may look for printers', async () => {
  const classes = await compile({
    'Main.java': `class Main {
      public static void main(String[] a) {
        System.out.println(new java.awt.Rectangle(3, 4).width + " " + java.awt.GraphicsEnvironment.isHeadless());
        System.out.println(javax.print.PrintServiceLookup.lookupPrintServices(null, null) != null);
      }
    }`,
  });
  const { stdout } = await tazza(['-Dsun.boot.library.path=/none', '-cp', classes, 'Main'], { env: { DISPLAY: ':7' } });
  expect(stdout).toBe('3 true\ntrue\n');
});
