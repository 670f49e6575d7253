export { JdwpAgent } from './agent.ts';
export { JDWP_HELP, type JdwpOptions, JdwpStartError, parseJdwpOptions } from './options.ts';
export { type CommandPacket, HANDSHAKE, PacketParser, ProtocolError } from './packets.ts';
export type { Connection, Target } from './session.ts';
