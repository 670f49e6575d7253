export { BootSearchPath } from './agents.ts';
export { instrumentNatives } from './natives.ts';
export { startAgent } from './start-agent.ts';
