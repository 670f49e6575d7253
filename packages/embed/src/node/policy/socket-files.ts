import type { Network } from '@tazza/natives';
import type { ConfinedFiles } from './confined-files.ts';

/** Binding a Unix socket makes a file, which must lie where Java may write. */
export function confineSocketFiles(network: Network, files: ConfinedFiles): Network {
  const { streamSocket } = network;
  network.streamSocket = (family) => {
    const socket = streamSocket.call(network, family);
    const { bind } = socket;
    if (family === 'Unix')
      socket.bind = async (endpoint) => files.addOnDisk(endpoint.address, () => bind.call(socket, endpoint));
    return socket;
  };
  return network;
}
