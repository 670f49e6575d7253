// Makes V8 collect, and so read its WebAssembly code, just as the address of a fault is described.
import { writeSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const { asUintN } = BigInt;
BigInt.asUintN = (bits, value) => {
  if (value === 0x18n) {
    setFlagsFromString('--expose-gc');
    runInNewContext('gc()');
    writeSync(2, 'collected\n');
  }
  return asUintN(bits, value);
};
