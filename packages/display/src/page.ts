// The script of the tab that `serveDisplay` serves.
import { showWindows } from './display.ts';
import type { DisplayPort, ToDisplay } from './protocol.ts';
import { decode, encode, REPLACED } from './wire.ts';

const socket = new WebSocket(new URL('socket', location.href.replace(/^http/, 'ws')));
const port: DisplayPort = {
  onmessage: null,
  postMessage: (event) => socket.readyState === socket.OPEN && socket.send(encode(event as object)),
};
const status = document.querySelector('p') as HTMLElement;
const close = showWindows(document.querySelector('main') as HTMLElement, port);
const titles = new Map<number, string>();

function receive(message: ToDisplay | undefined): void {
  if (message?.type === 'window') titles.set(message.id, message.title);
  if (message?.type === 'stack') {
    status.hidden = message.ids.length > 0;
    document.title = message.ids.map((id) => titles.get(id)).find(Boolean) ?? 'Tazza';
  }
  port.onmessage?.({ data: message });
}

socket.binaryType = 'arraybuffer';
socket.onopen = () => receive({ type: 'hello' });
socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => receive(decode(new Uint8Array(data)) as ToDisplay);
socket.onclose = ({ code }) => {
  close();
  status.hidden = false;
  status.textContent =
    code === REPLACED ? 'The windows are in another tab. Reload this one to have them here.' : 'The program has ended.';
};
