import fs from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};
const BASE = '/some/sub-path/';

/**
 * The plainest of hosts: under a sub-path, with no compression and no header but the type. It counts what it sends.
 * Set `refuses` to a pattern, and it drops the connection for those paths. With `isDead`, it never answers.
 */
export async function serve(folder) {
  const host = { bytes: 0, asked: [], refuses: undefined, isDead: false };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    host.asked.push(request.url);
    if (host.isDead) return undefined;
    if (host.refuses?.test(pathname)) return request.socket.destroy();
    const path = pathname.slice(BASE.length) || 'index.html';
    const body = pathname.startsWith(BASE) && (await fs.readFile(join(folder, path)).catch(() => undefined));
    if (!body) return response.writeHead(404).end();
    host.bytes += body.length;
    response.writeHead(200, { 'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream' }).end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => (server.close(), server.closeAllConnections());
  return Object.assign(host, { url: `http://127.0.0.1:${server.address().port}${BASE}`, close });
}
