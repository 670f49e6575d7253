import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildId, compile, newFolder } from '@tazza/testkit';
import { createVm } from '@tazza/vm/embed';
import { expect, onTestFinished, test } from 'vitest';
import { CFF, INDIC, saved, tableOf } from './fonts/files.js';

const PROBE = `
  import java.awt.*;
  import java.awt.font.*;

  public class Probe {
    static final FontRenderContext PLAIN = new FontRenderContext(null, false, false);

    public static String families() {
      return String.join(",", GraphicsEnvironment.getLocalGraphicsEnvironment().getAvailableFontFamilyNames());
    }

    static float width(Font font, String text) {
      return new TextLayout(text, font, PLAIN).getAdvance();
    }

    public static float logical(String name, String text) {
      return width(new Font(name, Font.PLAIN, 12), text);
    }

    /** Keeps them all, and comes back to the first at a new size. */
    public static float created(String path, int count) throws Exception {
      Font[] fonts = new Font[count];
      for (int i = 0; i < count; i++) width(fonts[i] = Font.createFont(Font.TRUETYPE_FONT, new java.io.File(path)), "\\u0915");
      return width(fonts[0].deriveFont(15f), "\\u0915\\u0930\\u094d\\u092e");
    }
  }`;

test('confined VMs have the free fonts, see only the others that are granted, and keep to their memory', async () => {
  const home = newFolder();
  const [granted, hidden] = ['granted', 'hidden'].map((name) => join(home, name));
  for (const folder of [granted, hidden]) mkdirSync(folder);
  copyFileSync(INDIC, join(granted, 'indic.ttf'));
  copyFileSync(CFF, join(hidden, 'other.otf'));
  const config = saved('fonts.conf', `<fontconfig><dir>${granted}</dir><dir>${hidden}</dir></fontconfig>`);
  const font = readFileSync(INDIC);
  for (const tag of ['hhea', 'head', 'GSUB']) tableOf(font, tag).fill(0);
  const broken = saved('broken.ttf', font);

  const classPath = await compile({ 'Probe.java': PROBE });
  const start = async (policy) => {
    const vm = await createVm({ classPath, policy, environment: { FONTCONFIG_FILE: config } }, buildId());
    onTestFinished(() => vm.dispose());
    return vm.sync.loadClass('Probe');
  };
  const [bare, small] = [await start({ read: [broken] }), await start({ read: [config, granted], maxMemory: 2 << 20 })];

  const free = 'DejaVu Sans,DejaVu Sans Mono,DejaVu Serif,Dialog,DialogInput';
  expect(bare.families()).toBe(`${free},Monospaced,SansSerif,Serif`);
  expect(small.families()).toBe(`${free},Lohit Devanagari,Monospaced,SansSerif,Serif`);
  // The widths are HotSpot's for these files.
  expect(bare.created(broken, 1)).toBe(0);
  expect([bare.logical('Monospaced', 'tea'), bare.logical('Serif', 'السلام')]).toEqual([21, 32]);
  expect(small.created(join(granted, 'indic.ttf'), 20)).toBe(19);
});
