import type { Network } from '@tazza/natives';
import type { ConfinedFiles } from './confined-files.ts';
import { fail } from './places.ts';

/** Binding a Unix socket makes a file, which must lie where Java may write. Without `files` there are no such sockets. */
export function confineSocketFiles(network: Network, files: ConfinedFiles | undefined): Network {
  const { streamSocket } = network;
  network.streamSocket = (family) => {
    if (family === 'Unix' && !files) fail('EACCES');
    const socket = streamSocket.call(network, family);
    const { bind } = socket;
    if (family === 'Unix' && files)
      socket.bind = async (endpoint) => files.addOnDisk(endpoint.address, () => bind.call(socket, endpoint));
    return socket;
  };
  return network;
}
