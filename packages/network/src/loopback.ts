export const LOCALHOST = '127.0.0.1';
export const WILDCARD = '0.0.0.0';

export function isLoopback(host: string): boolean {
  return /^(127(\.\d+){3}|localhost)$/.test(host) || host === WILDCARD;
}
