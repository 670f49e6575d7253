// Node has no Unix sockets on Windows. A named pipe stands in, and the socket's file holds its name.
import fs from 'node:fs';
import { codeOf } from '../errors.ts';
import { SystemError } from '../index.ts';

const PREFIX = '\\\\.\\pipe\\tazza-';
const UUID = /^[\da-f-]{36}$/;

/** Makes the socket's file, and returns the pipe to listen on. */
export function newSocketPipe(path: string): string {
  const name = crypto.randomUUID();
  try {
    fs.writeFileSync(path, name, { flag: 'wx' });
  } catch (error) {
    throw codeOf(error) === 'EEXIST' ? new SystemError('EADDRINUSE') : error;
  }
  return PREFIX + name;
}

export function findSocketPipe(path: string): string {
  const name = fs.lstatSync(path).size === 36 ? fs.readFileSync(path, 'latin1') : '';
  if (!UUID.test(name)) throw new SystemError('ECONNREFUSED');
  return PREFIX + name;
}
