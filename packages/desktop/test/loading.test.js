import { compile, tazza } from '@tazza/testkit';
import { expect, test } from 'vitest';

test('with no X server to reach, a program is headless', async () => {
  const classes = await compile({
    'Main.java': `class Main {
      public static void main(String[] a) {
        System.out.println(new java.awt.Rectangle(3, 4).width + " " + java.awt.GraphicsEnvironment.isHeadless());
      }
    }`,
  });
  const { stdout } = await tazza(['-Dsun.boot.library.path=/none', '-cp', classes, 'Main'], { env: { DISPLAY: ':7' } });
  expect(stdout).toBe('3 true\n');
});
