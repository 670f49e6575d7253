import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile, newFolder, share, startVm, testJdks } from '@tazza/testkit';
import { expect, onTestFailed, test, vi } from 'vitest';
import { addDamage } from '../src/toolkit/damage.ts';

const SCREEN = { type: 'open', width: 800, height: 600, scale: 2, titleHeight: 28, border: 1 };
const [SHIFT, CONTROL] = [1, 2];
const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 5 });

/** Keeps what a page would show, and works it as a user would. */
class Display {
  onmessage = null;
  windows = new Map();
  /** The last message of each type. */
  last = {};
  pixels = [];

  postMessage(message) {
    this.last[message.type] = message;
    if (message.type === 'window') this.windows.set(message.id, message);
    if (message.type === 'pixels') this.pixels.unshift(message);
    if (message.type === 'hello') this.send(SCREEN);
    if (message.type === 'frame') this.send({ type: 'shown' });
  }

  send(data) {
    queueMicrotask(() => this.onmessage?.({ data }));
  }

  get active() {
    return this.windows.get(this.last.stack?.active);
  }

  colourAt(x, y) {
    const part = this.pixels.find((it) => x >= it.x && x < it.x + it.width && y >= it.y && y < it.y + it.height);
    const at = ((y - part.y) * part.width + x - part.x) * 4;
    return [...part.data.subarray(at, at + 4)];
  }

  point(x, y, buttons = 0, modifiers = 0) {
    this.send({ type: 'pointer', x, y, buttons, modifiers });
  }

  click(x, y, button = 1, modifiers = 0) {
    for (const buttons of [0, button, 0]) this.point(x, y, buttons, modifiers);
  }

  press(key, modifiers = 0, code = key) {
    for (const isDown of [true, false]) this.send({ type: 'key', isDown, key, code, modifiers });
  }

  command(command, { id } = this.active) {
    this.send({ type: 'command', id, command });
  }
}

test.each(share('toolkit', testJdks(), 1))('a user works Swing and AWT on JDK $feature', async (jdk) => {
  const classes = await compile([fileURLToPath(new URL('toolkit/Windows.java', import.meta.url))], { jdk });
  const [display, folder] = [new Display(), newFolder()];
  const { launch, printed } = await startVm(['-Xint', '-cp', classes, 'Windows', folder], {
    jdk,
    parts: () => ({ display: () => display }),
  });
  const ended = launch();
  onTestFailed(() => console.log(printed()));
  let read = 0;
  /** Waits for a line after the last one that was waited for. */
  const says = async (line) => {
    await eventually(() => expect(printed().stdout.slice(read) + printed().stderr).toContain(`${line}\n`));
    read = printed().stdout.indexOf(`${line}\n`, read) + line.length;
  };
  const row = (index, top = 28) => top + 30 * index + 10;

  await says('splash null');
  await says('focused');
  const frame = display.active;
  expect(frame).toMatchObject({ title: 'Swing "é"\n', kind: 'frame', width: 200, height: 200 });
  await eventually(() => expect(display.colourAt(20, 2 * row(1))).toEqual([10, 20, 30, 255]));

  // Keys, composed text and the clipboard. A shortcut goes by its place in a layout of another script.
  for (const key of ['a', 'x', 'Backspace', '😀']) display.press(key);
  display.send({ type: 'compose', text: '´' });
  await says('composing a😀´');
  display.send({ type: 'text', text: 'é' });
  display.send({ type: 'paste', text: ' pasted' });
  display.press('м', CONTROL, 'KeyV');
  display.press('Enter');
  await says('entered a😀é pasted');
  for (const key of ['a', 'c']) display.press(key, CONTROL);
  await eventually(() =>
    expect([display.last.copy?.text, display.last.caret?.isInText]).toEqual(['a😀é pasted', true]),
  );
  for (const hasFocus of [false, true]) display.send({ type: 'focus', hasFocus });
  await says('focused');

  display.click(21, row(1), 2, SHIFT);
  await says('clicked 3 20 10 true');
  await eventually(() => expect(display.last.cursor.name).toBe('pointer'));
  for (const line of ['wheel 0 0.5', 'wheel 1 0.5']) {
    display.send({ type: 'wheel', x: 21, y: row(1), across: 0, down: 0.5, modifiers: 0 });
    await says(line);
  }

  display.point(20, row(2), 1);
  await says('dragging');
  display.point(20, row(3), 1);
  await eventually(() => expect(display.last.cursor.name).toBe('copy'));
  display.point(20, row(3));
  await says('dropped dragged');
  display.send({ type: 'drop', id: frame.id, name: 'a', data: Buffer.from('a file'), left: 0, x: 20, y: row(3) });
  await says('dropped a file');

  // A modal dialog keeps the focus. An upload stays in its folder, and replaces nothing.
  writeFileSync(join(folder, '.._in.txt'), 'kept');
  display.click(20, row(4));
  await eventually(() => expect(display.active).toMatchObject({ title: 'Open', files: 'open' }));
  expect(display.windows.get(frame.id).isBlocked).toBe(true);
  display.command('close', frame);
  display.send({ type: 'upload', id: display.active.id, name: '../in.txt', data: Buffer.from('brought') });
  display.command('download');
  await eventually(() => expect(display.last.download?.name).toBe('.._in (2).txt'));
  await eventually(
    () => (display.active.title === 'Open' && display.press('Enter'), expect(display.active.files).toBe('save')),
  );
  await says('opened .._in (2).txt 7');
  display.command('download');
  await eventually(() => expect(display.last.download.name).toBe('out.txt'));
  expect([String(Buffer.from(display.last.download.data)), readdirSync(folder).length]).toEqual(['saved', 3]);

  display.send({ type: 'bounds', id: frame.id, x: 0, y: 0, width: 300, height: 250 });
  await says('resized 300 250 0');
  display.command('maximize', frame);
  await says('resized 800 600 6');
  // A reload, on another screen.
  display.pixels = [];
  display.send({ ...SCREEN, width: 700, scale: 1 });
  await says('resized 700 600 6');
  await eventually(() =>
    expect([display.pixels[0].imageWidth, display.colourAt(10, row(1))]).toEqual([700, [10, 20, 30, 255]]),
  );
  display.command('restore', frame);
  await says('resized 300 250 0');

  display.command('close', frame);
  const top = Number(await eventually(() => /activated (\d+)\n/.exec(printed().stdout)[1]));
  for (const key of ['n', 'Enter']) display.press(key);
  await says('TextField n');
  display.click(20, row(1, top));
  await says('Button pressed');
  await says('robot true false false');
  display.press(' ', 0, 'Space');
  await says('Button pressed');
  display.click(10, row(2, top));
  await says('Checkbox checked');
  for (const key of ['Tab', 'End']) display.press(key);
  await says('Choice two');
  display.click(20, row(4, top));
  await says('List 0');
  display.click(95, row(5, top));
  await says('Scrollbar 1');
  display.press('f', CONTROL);
  await says('MenuItem first');
  for (const key of ['F10', 'ArrowDown', 'Enter']) display.press(key);
  await says('CheckboxMenuItem second');

  // The VM ends with its last window, though a caret blinks in it.
  display.click(90, row(0, top));
  display.press('Enter');
  await says('TextField n');
  display.command('close');
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
  await eventually(() =>
    expect([display.last.stack.ids, display.last.end, display.onmessage]).toEqual([[], { type: 'end' }, null]),
  );
});

test('a few boxes cover all the damage', () => {
  let seed = 1;
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const [boxes, added] = [[], []];
  for (let i = 0; i < 200; i++) {
    const [left, top] = [random(4000), random(4000)];
    added.push({ left, top, right: left + 1 + random(50), bottom: top + 1 + random(50) });
    addDamage(boxes, added.at(-1));
    const covers = (b, a) => b.left <= a.left && b.top <= a.top && b.right >= a.right && b.bottom >= a.bottom;
    expect(boxes.length <= 8 && added.every((part) => boxes.some((box) => covers(box, part)))).toBe(true);
  }
});
