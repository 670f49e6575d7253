import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Socket } from 'node:net';
import { langError } from '@tazza/loader';
import type { Platform } from '../platform.ts';

type Koffi = typeof import('koffi');

const LC_CTYPE = 0;

function loadKoffi(): Koffi {
  const { platform, arch, versions } = process;
  if (platform !== 'linux' || arch !== 'x64') {
    throw langError('UnsatisfiedLinkError', `Tazza runs native code on Linux on x64, not on ${platform} on ${arch}`);
  }
  // The machine code shares the thread's stack and signals with V8 as Node runs it.
  if (versions.bun ?? versions.deno) {
    throw langError('UnsatisfiedLinkError', `Tazza runs native code in Node, not in ${versions.bun ? 'Bun' : 'Deno'}`);
  }
  try {
    return createRequire(import.meta.url)('koffi') as Koffi;
  } catch {
    throw langError('UnsatisfiedLinkError', 'Tazza needs its optional package koffi to run native code');
  }
}

/** This process, through koffi. It throws `UnsatisfiedLinkError` where that is not to be had. */
export function koffiPlatform(): Platform {
  const koffi = loadKoffi();
  const libc = koffi.load(null);
  try {
    libc.func('gnu_get_libc_version', 'str', []);
  } catch {
    throw langError('UnsatisfiedLinkError', 'Tazza runs native code with glibc, and this system has another C library');
  }
  // As under `java`, C converts text by the user's locale. The other categories stay, since Node's numbers depend on them.
  libc.func('setlocale', 'str', ['int', 'str'])(LC_CTYPE, '');
  const functions = new Map<string, (...args: unknown[]) => number | bigint>();
  const cell = new BigUint64Array(1);
  const pointerTo = (address: number): unknown => {
    cell[0] = BigInt(address);
    return koffi.decode(cell, 'void *');
  };
  return {
    libc(name, ...args) {
      const types = args.map((argument) => (typeof argument === 'string' ? 'str' : 'intptr_t'));
      const key = [name, ...types].join();
      let bound = functions.get(key);
      if (!bound) functions.set(key, (bound = libc.func(name, 'intptr_t', types)));
      return Number(bound(...args));
    },
    bind: (address, takesPointer) =>
      koffi.decode(pointerTo(address), koffi.proto('int', takesPointer ? ['intptr_t'] : [])),
    view: (address, length) => koffi.view(pointerTo(address), length),
    addressOf: (bytes) => Number(koffi.address(bytes)),
    listen(fd, onData) {
      const socket = new Socket({ fd, writable: false }).on('data', onData).unref();
      return () => void socket.destroy();
    },
    readFile(path) {
      try {
        return readFileSync(path);
      } catch {
        return undefined;
      }
    },
  };
}
