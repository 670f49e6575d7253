export { type Console, SocketTransport } from './socket-transport.ts';
