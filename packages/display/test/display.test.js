import { expect, test, vi } from 'vitest';
import { isForDisplay } from '../src/check-message.ts';
import { createDisplay, showWindows } from '../src/index.ts';
import { openDisplay, stubPage, windowOf } from './page.js';

const PIXEL = { width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 4) };
const at = (clientX, clientY, more) => ({ clientX, clientY, ...more });
const pointers = (events) => events.map(({ x, y, buttons }) => [x, y, buttons]);

test('a display says its size and a whole scale, and shows titles as text', () => {
  const { opening, find, tell, take, painted, document } = openDisplay({ density: 1.5, first: { title: '<b>é</b>' } });
  expect(opening[0]).toEqual({ type: 'open', width: 800, height: 600, scale: 2, titleHeight: 28, border: 1 });
  expect(opening.at(-1)).toEqual({ type: 'focus', hasFocus: true });
  expect([find('.title').textContent, find('[role=dialog]').getAttribute('aria-label'), find('b')]).toEqual([
    '<b>é</b>',
    '<b>é</b>',
    null,
  ]);
  tell({ type: 'pixels', id: 1, x: 5, y: 6, imageWidth: 600, imageHeight: 400, scale: 2, ...PIXEL }, { type: 'frame' });
  expect([painted, find('.client canvas').style.width, take()]).toEqual([
    [[5, 6, 1, 2, 3, 4]],
    '300px',
    [{ type: 'shown' }],
  ]);
  tell({ type: 'icon', id: 1, ...PIXEL }, { type: 'cursor', name: 'text' });
  expect([find('.bar canvas').hidden, find('.screen').style.getPropertyValue('--cursor')]).toEqual([false, 'text']);
  tell({ type: 'end' });
  expect(document.body.innerHTML).toBe('');
});

test('windows are stacked and removed, and only the first takes the keyboard from the page', () => {
  const { find, tell, take, document } = openDisplay();
  const input = document.body.appendChild(document.createElement('input'));
  input.focus();
  tell(windowOf(2, { kind: 'dialog' }), windowOf(1, { isBlocked: true }), { type: 'stack', ids: [1, 2], active: 2 });
  expect([find('.blocked').style.zIndex, find('.active').style.zIndex]).toEqual(['1', '2']);
  expect([document.activeElement === input, take().at(-1)]).toEqual([true, { type: 'focus', hasFocus: false }]);
  tell({ type: 'stack', ids: [1], active: 1 });
  expect(find('.dialog')).toBe(null);
});

test('a frame moves, resizes and commands', () => {
  const { fire, find, tell, take } = openDisplay();
  const drag = (handle, dx, dy) => {
    fire(handle, 'pointerdown', at(200, 200));
    fire(handle, 'pointermove', at(200 + dx, 200 + dy));
    // The VM's echo of an earlier place is no reason to jump.
    tell(windowOf(1));
    fire(handle, 'pointerup');
    const { x, y, width, height } = take().at(-1);
    expect(find('.window').style.left).toBe(`${x}px`);
    return [x, y, width, height];
  };
  expect(drag('.bar', 5000, -5000)).toEqual([740, 0, 300, 200]);
  expect(drag('.bar', -700, 100)).toEqual([40, 100, 300, 200]);
  expect(drag('[data-edges=se]', 10, 20)).toEqual([40, 100, 310, 220]);
  expect(drag('[data-edges=nw]', 1000, -1000)).toEqual([230, 0, 120, 320]);
  fire('.bar', 'dblclick');
  tell(windowOf(1, { state: 'maximized' }));
  for (const name of ['Restore', 'Minimize', 'Close']) fire(`[title=${name}]`, 'click');
  expect(take().map(({ command }) => command)).toEqual(['maximize', 'restore', 'minimize', 'close']);
});

test('the mouse and the wheel', () => {
  const { fire, take } = openDisplay();
  fire('.client', 'pointermove', at(110, 90, { buttons: 1 }));
  fire('.client', 'pointerdown', at(110, 90, { buttons: 2 }));
  fire('.screen', 'pointermove', at(5, 6, { buttons: 3 }));
  fire('.screen', 'pointerup', at(5, 6));
  expect(pointers(take()).join(' ')).toBe('110,90,0 110,90,2 5,6,3 5,6,0');
  expect(fire('.client', 'wheel', at(1, 2, { deltaMode: 1, deltaX: 0, deltaY: 6, shiftKey: true }))).toBe(false);
  fire('.client', 'pointerout');
  expect(take()).toEqual([{ type: 'wheel', x: 1, y: 2, across: 0, down: 2, modifiers: 1 }, { type: 'leave' }]);
});

test('fingers tap, drag, press long and scroll', () => {
  const { fire, take } = openDisplay();
  vi.useFakeTimers();
  const touch = (type, x, y, pointerId = 1) =>
    fire('.client', `pointer${type}`, at(x, y, { pointerType: 'touch', pointerId }));
  const play = (...steps) => (steps.forEach((step) => (step.length ? touch(...step) : vi.runAllTimers())), take());
  expect(pointers(play(['down', 10, 10], ['move', 12, 10], ['up'])).join(' ')).toBe('10,10,1 10,10,0');
  expect(pointers(play(['down', 10, 10], ['move', 30, 10], [], ['up'])).join(' ')).toBe('10,10,1 30,10,1 30,10,0');
  expect(pointers(play(['down', 10, 10], [], ['up'])).join(' ')).toBe('10,10,2 10,10,0');
  const scrolled = play(['down', 10, 100], ['down', 50, 100, 2], ['move', 10, 52], ['move', 50, 52, 2], ['up'], []);
  expect(scrolled.map(({ type, down }) => `${type} ${down}`)).toEqual(['wheel 0.5', 'wheel 0.5']);
});

test('keys, composed text, and the way out', () => {
  const { fire, take, find, tell } = openDisplay();
  const press = (key, more) => fire('textarea', 'keydown', { key, code: key, ...more });
  expect([press('Tab'), press('Dead'), press('a', { keyCode: 229 })]).toEqual([false, true, true]);
  press('@', { ctrlKey: true, altKey: true, getModifierState: (name) => name === 'AltGraph' });
  expect(take().map(({ key, modifiers }) => key + modifiers)).toEqual(['Tab0', '@0']);
  for (const [type, data] of [
    ['compositionstart'],
    ['compositionupdate', 'に'],
    ['input'],
    ['compositionend', '日'],
    ['input'],
  ])
    fire('textarea', type, { data });
  find('textarea').value = '😀';
  fire('textarea', 'input');
  fire('textarea', 'beforeinput', { inputType: 'deleteContentBackward' });
  expect(
    take()
      .map(({ type, text, key }) => `${type} ${text ?? key}`)
      .join(),
  ).toBe('compose に,text 日,text 😀,key Backspace,key Backspace');
  expect([press('Escape'), press('Tab'), press('Escape'), press('Escape'), press('Tab')]).toEqual([
    false,
    false,
    false,
    false,
    true,
  ]);
  tell({ type: 'caret', isInText: true, x: 3, y: 4, height: 15 });
  expect([find('textarea').inputMode, find('textarea').style.top]).toEqual(['text', '4px']);
});

test("on a Mac, Command is Control, and Option's characters are text", () => {
  const { fire, take } = openDisplay({ platform: 'MacIntel' });
  fire('textarea', 'keydown', { key: 's', code: 'KeyS', metaKey: true });
  fire('textarea', 'keydown', { key: 'ß', code: 'KeyS', altKey: true });
  expect(take().map(({ modifiers }) => modifiers)).toEqual([2, 0]);
});

test('the clipboard passes only when the user says so', async () => {
  const { fire, take, tell, find, copied } = openDisplay({ options: { asksToCopy: true } });
  const shortcut = (key) => fire('textarea', 'keydown', { key, code: '', ctrlKey: true });
  const paste = () => {
    take();
    expect(shortcut('v')).toBe(true);
    fire('textarea', 'paste', { clipboardData: { getData: () => 'outside' } });
    return take().map(({ text, key }) => text ?? key);
  };
  expect(paste()).toEqual(['outside', 'v']);
  tell({ type: 'copy', text: 'by a menu' });
  expect([copied, paste()]).toEqual([[], ['v']]);
  fire('.note button', 'click');
  shortcut('c');
  tell({ type: 'copy', text: 'by keys' }, { type: 'copy', text: 'once more' });
  expect([copied, find('.note').hidden]).toEqual([['by a menu', 'by keys'], false]);

  const untouched = openDisplay();
  untouched.tell({ type: 'copy', text: 'unasked' });
  expect([untouched.copied, untouched.find('.note').hidden]).toEqual([[], true]);
});

test('files pass only when the user says so', async () => {
  const { fire, take, tell, find, window } = openDisplay({ first: { kind: 'dialog', files: 'save' } });
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const saved = [];
  vi.spyOn(window.HTMLAnchorElement.prototype, 'click').mockImplementation(function () {
    saved.push(this.download);
  });
  const download = (name) => tell({ type: 'download', name, data: PIXEL.data });
  download('unasked');
  fire('.worded', 'click');
  ['asked', 'again'].forEach(download);
  expect([saved, take()]).toEqual([['asked'], [{ type: 'command', id: 1, command: 'download' }]]);
  const files = [new File(['hi'], 'a.txt'), { name: 'huge.iso', size: 2 ** 30 }];
  fire('.client', 'drop', at(7, 8, { dataTransfer: { types: ['Files'], files } }));
  await vi.waitFor(() =>
    expect(take()).toEqual([
      { type: 'drop', id: 1, name: 'a.txt', data: Uint8Array.of(104, 105), left: 0, x: 7, y: 8 },
    ]),
  );
  expect(find('.note').textContent).toBe('huge.iso has more than 128 MiB.');
});

test('a message with any field of the wrong kind is dropped', () => {
  const sound = [windowOf(1), { type: 'drawn cursor', x: 0, y: 0, ...PIXEL }, { type: 'cursor', name: 'wait' }];
  for (const message of sound) {
    expect(isForDisplay(message)).toBe(true);
    for (const name of Object.keys(message)) {
      for (const value of [undefined, null, {}, 0.5, ['x'], ...(name === 'title' ? [] : ['0, url(x) 0'])])
        expect(isForDisplay({ ...message, [name]: value }), name).toBe(false);
    }
  }
  for (const message of [null, 'end', { type: 'constructor' }, { ...sound[1], width: 2 }])
    expect(isForDisplay(message)).toBe(false);
});

test('wrong arguments are named', () => {
  const { document } = stubPage();
  expect(() => createDisplay('#app')).toThrow(new TypeError('the display must be an element of the page'));
  expect(() => showWindows(document.body, {})).toThrow(/port must be/);
  expect(() => createDisplay(document.body, { asksToCopy: 1 })).toThrow(/asksToCopy must be/);
});
