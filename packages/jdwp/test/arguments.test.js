import { Inspector } from '@tazza/inspect';
import { StandaloneRuntime } from '@tazza/runtime/standalone';
import { expect, test } from 'vitest';
import { JdwpAgent, PacketParser, parseJdwpOptions } from '../src/index.ts';
import { SocketTransport } from '../src/node/index.ts';

test('a wrong argument gets a TypeError that says what was expected', async () => {
  const vm = await StandaloneRuntime.create();
  const inspector = new Inspector(vm);
  const target = { feature: 25, version: '25', workingDirectory: '.', classPath: [], warn() {} };
  const agent = new JdwpAgent(inspector, target);
  const text = 'transport=dt_socket,server=y';
  for (const [wrong, expected] of [
    [() => new JdwpAgent(vm, target), 'inspector must be an Inspector'],
    [() => new JdwpAgent(inspector), 'target.feature must be the number of a release'],
    [() => new JdwpAgent(inspector, { ...target, version: 25 }), 'target.version must be a string'],
    [() => new JdwpAgent(inspector, { ...target, classPath: '.' }), 'target.classPath must be an array of strings'],
    [() => new JdwpAgent(inspector, { ...target, warn: console }), 'target.warn must be a function'],
    [() => agent.attach({ write() {} }), 'the functions send and close'],
    [() => parseJdwpOptions({ server: true }), 'the options must be a string'],
    [() => new PacketParser().add('JDWP-Handshake'), 'bytes must be a Uint8Array'],
    [() => new SocketTransport(inspector), 'agent must be a JdwpAgent'],
    [() => new SocketTransport(agent, text), 'options must be what parseJdwpOptions gives'],
    [() => new SocketTransport(agent, parseJdwpOptions(text), console), 'the functions print and warn'],
  ]) {
    expect(wrong, String(wrong)).toThrow(TypeError);
    expect(wrong).toThrow(expected);
  }
});
