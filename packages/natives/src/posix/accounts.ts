import type { Runtime } from '@tazza/runtime';
import { Host } from '../hosts/index.ts';
import { readLines } from './files.ts';

export interface Account {
  readonly name: string;
  readonly id: number;
}

function readAccounts(vm: Pick<Runtime, 'provided'>, path: string): Account[] {
  return readLines(vm, path)
    .map((line) => line.split(':'))
    .map(([name, , id]) => ({ name, id: Number(id) }));
}

/** Those of the password file, and the current user, whom a directory service may have supplied. */
export function users(vm: Pick<Runtime, 'provided'>): Account[] {
  const host = vm.provided(Host);
  const { userName } = host.platform();
  const current = userName === '?' ? [] : [{ name: userName, id: host.identity().effectiveUser }];
  return [...readAccounts(vm, '/etc/passwd'), ...current];
}

export function groups(vm: Pick<Runtime, 'provided'>): Account[] {
  return readAccounts(vm, '/etc/group');
}
