// The agent, and the options of `-agentlib:jdwp`.
export { JdwpAgent } from './agent.ts';
export { JDWP_HELP, type JdwpOptions, JdwpStartError, parseJdwpOptions } from './options.ts';
export type { Target } from './target.ts';

// For a transport.
export { type CommandPacket, HANDSHAKE, PacketParser, ProtocolError } from './packets.ts';
export type { Attachment, Connection } from './target.ts';
