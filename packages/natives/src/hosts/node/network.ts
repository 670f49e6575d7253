import fs from 'node:fs';
import os from 'node:os';
import { attempt } from '../errors.ts';
import type { DatagramSocket, Family, Network, NetworkInterface, StreamSocket } from '../index.ts';
import { NodeDatagramSocket } from './datagram-socket.ts';
import { onThread } from './file-threads.ts';
import { load } from './lazy.ts';
import type { Resources } from './resources.ts';
import { NodeStreamSocket } from './stream-socket.ts';

const Flag = { Up: 1, Loopback: 8, PointToPoint: 0x10, Running: 0x40, Multicast: 0x1000 } as const;
const ETHERNET_MTU = 1500;

/** What Linux tells of an interface beyond what Node does. */
function attributeOf(name: string, attribute: string): number | undefined {
  return attempt(() => Number(fs.readFileSync(`/sys/class/net/${name}/${attribute}`, 'latin1')));
}

/** `flags` are those of netdevice(7). */
export function describeInterface(
  facts: Pick<NetworkInterface, 'name' | 'index' | 'mtu' | 'addresses'>,
  flags: number,
  hardwareAddress: Uint8Array,
): NetworkInterface {
  return {
    ...facts,
    isUp: (flags & Flag.Up) !== 0 && (flags & Flag.Running) !== 0,
    isLoopback: (flags & Flag.Loopback) !== 0,
    isPointToPoint: (flags & Flag.PointToPoint) !== 0,
    supportsMulticast: (flags & Flag.Multicast) !== 0,
    hardwareAddress: hardwareAddress.some(Boolean) ? hardwareAddress : undefined,
  };
}

/** The network by Node's own modules. */
export class NodeNetwork implements Network {
  protected readonly resources: Resources;

  constructor(resources: Resources) {
    this.resources = resources;
  }

  streamSocket(family: Family): StreamSocket {
    return new NodeStreamSocket(this.resources, family);
  }

  datagramSocket(family: Family): DatagramSocket {
    return new NodeDatagramSocket(this.resources, family);
  }

  hostName(): string {
    return os.hostname();
  }

  async lookUp(name: string): Promise<string[]> {
    const { promises } = load('node:dns');
    const found = await onThread(true, () => promises.lookup(name, { all: true, verbatim: true })).catch(() => []);
    return found.map(({ address }) => address);
  }

  async reverseLookUp(address: string): Promise<string | undefined> {
    const { promises } = load('node:dns');
    return (await onThread(true, () => promises.lookupService(address, 0)).catch(() => undefined))?.hostname;
  }

  interfaces(): NetworkInterface[] {
    return Object.entries(os.networkInterfaces()).map(([name, addresses = []], position) => {
      const { internal, mac } = addresses[0];
      const flags = attributeOf(name, 'flags') ?? (internal ? Flag.Loopback : Flag.Multicast);
      const facts = {
        name,
        index: attributeOf(name, 'ifindex') ?? position + 1,
        mtu: attributeOf(name, 'mtu') ?? ETHERNET_MTU,
        addresses: addresses.map(({ address, cidr }) => ({ address, prefixLength: Number(cidr?.split('/')[1] ?? 0) })),
      };
      return describeInterface(facts, flags | Flag.Up | Flag.Running, Buffer.from(mac.replaceAll(':', ''), 'hex'));
    });
  }
}
