import type { Runtime } from '@tazza/runtime';
import { Host } from '../hosts/index.ts';
import { readLines } from '../java/io/unix-file-system.ts';

export interface Account {
  readonly name: string;
  readonly id: number;
}

function readAccounts(vm: Runtime, path: string): Account[] {
  return readLines(vm, path)
    .map((line) => line.split(':'))
    .map(([name, , id]) => ({ name, id: Number(id) }));
}

/** Those of the password file, and the current user, whom a directory service may have supplied. */
export function users(vm: Runtime): Account[] {
  const host = vm.provided(Host);
  const { userName } = host.platform();
  const current = userName === '?' ? [] : [{ name: userName, id: host.identity().effectiveUser }];
  return [...readAccounts(vm, '/etc/passwd'), ...current];
}

export function groups(vm: Runtime): Account[] {
  return readAccounts(vm, '/etc/group');
}
