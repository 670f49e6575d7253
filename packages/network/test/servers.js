// What the Java programs talk to, all on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { createServer as createTcpServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { WebSocketServer } from 'ws';

const BLOCK = Buffer.alloc(2 ** 16, 7);

async function listen(server, extra = {}) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => (server.close(), sockets.forEach((socket) => socket.destroy()));
  return Object.assign(extra, { port: server.address().port, close });
}

/** Writes for as long as the other side takes it. */
function flood(stream, count) {
  const write = () => {
    do count(BLOCK.length);
    while (stream.write(BLOCK));
  };
  stream.on('drain', write);
  write();
}

/** Every path but `/closed` allows any origin. `seen` has the requests, and the handshakes of WebSockets. */
export function webServer(tls) {
  const seen = [];
  let [release, abandoned, flooded] = [undefined, undefined, 0];
  const handle = async (request, response) => {
    const { method, headers } = request;
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    seen.push({ method, pathname, headers });
    if (pathname !== '/closed' && headers.origin) {
      response.setHeader('Access-Control-Allow-Origin', headers.origin);
      response.setHeader('Access-Control-Allow-Credentials', 'true');
      response.setHeader('Access-Control-Allow-Headers', 'authorization, content-type, x-given');
      response.setHeader('Access-Control-Allow-Methods', 'PUT, DELETE');
      response.setHeader('Access-Control-Expose-Headers', 'x-answer, www-authenticate');
    }
    if (method === 'OPTIONS') return response.end();
    const body = await buffer(request).catch(() => '');
    const status = Number(searchParams.get('status') ?? 200);
    switch (pathname) {
      case '/redirect':
        return response.writeHead(status, { Location: searchParams.get('to') }).end();
      case '/gzip': {
        const text = Buffer.from('squeezed '.repeat(1000));
        const isPacked = /gzip/.test(headers['accept-encoding']);
        if (isPacked) response.setHeader('Content-Encoding', 'gzip');
        return response.end(isPacked ? gzipSync(text) : text);
      }
      case '/secret':
        if (headers.authorization) return response.end(headers.authorization);
        return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="test"' }).end('who?');
      case '/drip':
        release = () => response.end('second\n');
        return response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('first\n');
      case '/release':
        return (release(), response.end());
      case '/never':
        return undefined;
      case '/flood':
        [flooded, abandoned] = [0, once(response, 'close')];
        return flood(response.writeHead(200, { 'Content-Type': 'image/png' }), (count) => (flooded += count));
      case '/abandoned':
        return (await abandoned, response.end(`held back: ${flooded < 2 ** 26}`));
      case '/broken':
        release = () => response.destroy();
        return response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('first\n');
      case '/cookies':
        return response.end(headers.cookie ?? 'none');
      default: {
        const text = `${method} ${request.url} ${headers['x-given'] ?? '-'} ${body.length > 99 ? body.length : body}`;
        const length = status === 204 || status === 304 ? {} : { 'Content-Length': Buffer.byteLength(text) };
        return response.writeHead(status, { 'Content-Type': 'text/plain', 'X-Answer': '42', ...length }).end(text);
      }
    }
  };
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  new WebSocketServer({ server }).on('connection', (socket, { url, headers }) => {
    seen.push({ method: 'WebSocket', pathname: url, headers });
    socket.on('error', () => {});
    socket.on('message', (data, isBinary) => {
      if (String(data) === 'leave') socket.close(4001, 'as asked');
      else socket.send(data, { binary: isBinary });
    });
  });
  return listen(server, { seen });
}

/** The first byte says what it does: `e`choes to the end, `f`loods, is `d`eaf, or `r`esets. */
export function tcpServer() {
  const state = { connections: 0, flooded: 0 };
  const server = createTcpServer({ allowHalfOpen: true }, (socket) => {
    state.connections++;
    socket.once('data', (bytes) => {
      const order = String.fromCharCode(bytes[0]);
      if (order === 'f') flood(socket, (count) => (state.flooded += count));
      else if (order === 'd') socket.pause();
      else if (order === 'r') socket.resetAndDestroy();
      else {
        socket.write(bytes.subarray(1));
        socket.on('end', () => socket.end('!')).pipe(socket, { end: false });
      }
    });
  });
  return listen(server, state);
}

/** Nothing listens there. */
export async function closedPort() {
  const { port, close } = await listen(createTcpServer());
  close();
  return port;
}
