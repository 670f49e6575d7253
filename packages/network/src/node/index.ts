export { DEFAULT_RELAY_PORT, type Relay, type RelayOptions, startRelay } from './relay.ts';
export { relayCommand } from './relay-command.ts';
