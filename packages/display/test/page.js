// A display in a made-up page, and the VM's end of its port.
import { Window } from 'happy-dom';
import { onTestFinished, vi } from 'vitest';
import { showWindows } from '../src/index.ts';

export const windowOf = (id, more) => ({
  ...{
    type: 'window',
    id,
    x: 100,
    y: 50,
    width: 300,
    height: 200,
    minWidth: 120,
    minHeight: 40,
    title: `Window ${id}`,
  },
  ...{ kind: 'frame', state: 'normal', isResizable: true, isBlocked: false, opacity: 100, shape: [], files: 'none' },
  ...more,
});

/** Gives this process the globals of a page, for one test. */
export function stubPage({ platform = 'Linux', density = 1 } = {}) {
  const window = new Window({ width: 800, height: 600 });
  const page = { window, document: window.document, painted: [], copied: [] };
  window.HTMLCanvasElement.prototype.getContext = () => ({
    putImageData: ({ data }, x, y) => page.painted.push([x, y, ...data]),
  });
  window.HTMLElement.prototype.setPointerCapture = () => {};
  vi.spyOn(window.HTMLElement.prototype, 'clientWidth', 'get').mockReturnValue(800);
  vi.spyOn(window.HTMLElement.prototype, 'clientHeight', 'get').mockReturnValue(600);
  const globals = {
    document: window.document,
    CSSStyleSheet: window.CSSStyleSheet,
    ResizeObserver: window.ResizeObserver,
    ImageData: function (data) {
      this.data = data;
    },
    navigator: { platform, clipboard: { writeText: async (text) => page.copied.push(text) } },
    devicePixelRatio: density,
    matchMedia: () => ({}),
    requestAnimationFrame: (callback) => callback(),
  };
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  onTestFinished(() => (vi.unstubAllGlobals(), vi.restoreAllMocks(), vi.useRealTimers()));
  return page;
}

/** It shows one window. */
export function openDisplay({ options, first, ...more } = {}) {
  const page = stubPage(more);
  const { document, window } = page;
  const sent = [];
  const port = { onmessage: null, postMessage: (event) => sent.push(event) };
  const tell = (...messages) => messages.forEach((data) => port.onmessage({ data }));
  const close = showWindows(document.body, port, options);
  tell({ type: 'hello' }, windowOf(1, first), { type: 'stack', ids: [1], active: 1 });
  const { shadowRoot } = document.querySelector('.tazza-display');
  const find = (selector) => shadowRoot.querySelector(selector);
  /** Returns whether the browser may go on with it. */
  const fire = (selector, type, fields = {}) => {
    const plain = { clientX: 0, clientY: 0, button: 0, buttons: 0, pointerId: 1, getModifierState: () => false };
    const event = Object.assign(new window.Event(type, { bubbles: true, cancelable: true }), plain, fields);
    find(selector).dispatchEvent(event);
    return !event.defaultPrevented;
  };
  const opening = sent.splice(0);
  return { ...page, shadowRoot, opening, tell, close, find, fire, take: () => sent.splice(0) };
}
