// One visitor's session, in order.
import { afterAll, beforeAll, test } from 'vitest';
import { expect, visit } from './fixture.js';

const program = (body) => `import java.util.*;
public class Main {
    public static void main(String[] args) throws Exception {
        ${body}
    }
}`;

let site;
let page;
beforeAll(async () => {
  site = await visit({ savesData: false });
  page = site.page;
  await site.open();
});
afterAll(() => site.close());

test('once the site says that it is ready, it opens over a dead connection, with any script, charset and locale', async () => {
  await site.write(
    program(`var text = "é😀 Жあ𐐨";
        System.out.println(text.toUpperCase() + Character.getName(0x1F600) + Character.isEmoji(0x1F600));
        for (var name : List.of("Shift_JIS", "IBM037", "KOI8-R")) System.out.print("Ж".getBytes(name)[0] + " ");
        for (var tag : List.of("de-DE", "ja-JP", "sw-KE"))
            System.out.printf(Locale.forLanguageTag(tag), "%,.1f %tB ", 1234.5, java.time.LocalDate.of(2020, 3, 1));`),
  );
  await site.keptForOffline();
  site.host.isDead = true;
  await page.reload();
  expect(await site.runToEnd()).toBe('É😀 Жあ𐐀GRINNING FACEtrue\n-124 63 -10 1.234,5 März 1,234.5 3月 1,234.5 Machi ');
  await site.keptForOffline();
});

test('a class that was never downloaded gets a hint, and works once the network is back', async () => {
  await site.write(program('System.out.println(Class.forName("java.sql.JDBCType").getEnumConstants()[0]);'));
  expect(await site.runToEnd()).toMatch(/^Error: could not download http\S+ \(.*\)\n.*Fetch the whole library/);
  site.host.isDead = false;
  expect(await site.runToEnd()).toBe('BIT\n');
});

test('the examples that reach furthest into the library and the site run offline', async () => {
  site.host.refuses = /./;
  await site.choose('Your own collector');
  await site.runToEnd();
  expect(await site.status.textContent()).toContain('status 0');
  await site.choose('VerifyError');
  expect(await site.runToEnd()).toContain('java.lang.VerifyError');
});
