import { JavaError } from '@tazza/loader';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RequestStream } from '../src/request-stream.ts';

/** The bytes come in pieces of that size, each when it is asked for. */
async function read(bytes, size) {
  let at = 0;
  const give = () => (at < bytes.length ? stream.push(bytes.subarray(at, (at += size))) : stream.end());
  const stream = new RequestStream(give);
  const head = await stream.head();
  return { ...head, body: Buffer.concat(await stream.body(head)) };
}

const chunks = fc.array(fc.uint8Array({ minLength: 1 }));
const sizes = fc.integer({ min: 1, max: 50 });
const chunked = (parts) =>
  Buffer.concat([
    Buffer.from('PUT /é HTTP/1.1\r\nA: b\r\n c\r\nTransfer-encoding: chunked\r\n\r\n'),
    ...[...parts, []].flatMap((part) => [`${part.length.toString(16)}\r\n`, part, '\r\n'].map((it) => Buffer.from(it))),
  ]);

test('a request reads the same however it is cut up', () =>
  fc.assert(
    fc.asyncProperty(chunks, sizes, async (parts, size) => {
      const fields = [
        ['a', 'b c'],
        ['transfer-encoding', 'chunked'],
      ];
      expect(await read(chunked(parts), size)).toEqual({
        method: 'PUT',
        path: '/%C3%A9',
        fields,
        body: Buffer.concat(parts),
      });
    }),
    { seed: 1 },
  ));

test('a damaged request is read or gets an IOException', () =>
  fc.assert(
    fc.asyncProperty(chunks, sizes, fc.nat(), fc.nat(255), async (parts, size, place, byte) => {
      const bytes = chunked(parts);
      bytes[place % bytes.length] = byte;
      const outcome = await read(bytes, size).catch((error) => error);
      expect(outcome instanceof JavaError ? outcome.className : outcome.path[0]).toMatch(
        /^(java\/io\/IOException|\/)$/,
      );
    }),
    { seed: 1, numRuns: 300 },
  ));

test('a body past the limit is refused before it is read', async () => {
  const request = Buffer.from('PUT / HTTP/1.1\r\nContent-Length: 9999999999\r\n\r\n');
  await expect(read(request, 99)).rejects.toMatchObject({ message: expect.stringContaining('at most 512 MiB') });
});
