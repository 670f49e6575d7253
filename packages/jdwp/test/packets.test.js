import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HANDSHAKE, PacketParser, ProtocolError } from '../src/index.ts';
import { commandPacket, LARGEST_PACKET, replyPacket } from '../src/packets.ts';
import { Input, Output } from '../src/wire.ts';

const SETTINGS = { seed: 8, numRuns: 500 };
const byte = fc.integer({ min: 0, max: 255 });
const command = fc.record({
  id: fc.integer(),
  commandSet: byte,
  command: byte,
  data: fc.uint8Array({ maxLength: 40 }),
});
const cuts = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });

/** The commands in those bytes when they come in pieces of those sizes, and the error that ends them. */
function parse(bytes, sizes) {
  const parser = new PacketParser();
  const packets = [];
  try {
    for (let at = 0, index = 0; at < bytes.length; index++) {
      parser.add(bytes.subarray(at, (at += sizes[index % sizes.length])));
      for (let packet; (packet = parser.next());) packets.push(packet);
    }
    return { packets };
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    return { packets, error: error.message };
  }
}

const stream = (packets) => Uint8Array.from([HANDSHAKE, ...packets].flatMap((part) => [...part]));

test('a packet has the layout of the specification', () => {
  const data = Uint8Array.of(9);
  expect([...commandPacket({ id: 258, commandSet: 64, command: 100, data })]).toEqual([
    0, 0, 0, 12, 0, 0, 1, 2, 0, 64, 100, 9,
  ]);
  expect([...replyPacket(3, 503)]).toEqual([0, 0, 0, 11, 0, 0, 0, 3, 0x80, 1, 247]);
});

test('commands come whole however the bytes are cut, and replies are skipped', () => {
  const property = fc.property(fc.array(command), cuts, (packets, sizes) => {
    const bytes = stream(packets.flatMap((packet) => [commandPacket(packet), replyPacket(packet.id, 0, packet.data)]));
    expect(parse(bytes, sizes)).toEqual({ packets });
  });
  fc.assert(property, SETTINGS);
});

test('damaged bytes give commands or a ProtocolError, the same however they are cut', () => {
  const damage = fc.array(fc.tuple(fc.nat(), byte), { minLength: 1, maxLength: 4 });
  let refused = 0;
  const property = fc.property(fc.array(command), damage, cuts, (packets, changes, sizes) => {
    const bytes = stream(packets.map(commandPacket));
    for (const [at, value] of changes) bytes[at % bytes.length] = value;
    const whole = parse(bytes, [bytes.length]);
    refused += Number('error' in whole);
    expect(parse(bytes, sizes)).toEqual(whole);
  });
  fc.assert(property, SETTINGS);
  expect(refused).toBeGreaterThan(50);
});

test.each([0, 10, LARGEST_PACKET + 1, 2 ** 32 - 1])('a length of %i is refused at once', (length) => {
  const bytes = stream([new Output().int(length).finish()]);
  expect(parse(bytes, [1]).error).toBe(`a packet cannot have ${length} bytes`);
});

test('what is written reads back', () => {
  const long = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
  const property = fc.property(fc.array(fc.tuple(fc.string({ unit: 'binary' }), long, fc.double())), (items) => {
    const out = new Output();
    out.list(items, ([text, whole, real]) => out.string(text).long(whole).double(real));
    const input = new Input(out.finish());
    expect(input.list(() => [input.string(), input.long(), input.double()])).toEqual(items);
    expect(() => input.byte()).toThrow('INTERNAL');
  });
  fc.assert(property, SETTINGS);
});

test('a count that the data cannot hold is refused before anything is allocated', () => {
  const counted = (count) => new Input(new Output().int(count).int(0).finish());
  expect(() => counted(2 ** 31 - 1).list(() => expect.unreachable())).toThrow('INTERNAL');
  expect(() => counted(-1).string()).toThrow('ILLEGAL_ARGUMENT');
});
