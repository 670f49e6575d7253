// Random edits that change the shape of a method and not what it does.
import fc from 'fast-check';

const nops = (code, count) => code.raw(...new Uint8Array(count));

/** Each can stand anywhere. It gets a writer, the method, and a small number. */
const INSERTIONS = {
  padding: (code, _, n) => nops(code, 1 + (n % 70)),
  branch: (code, _, n) =>
    code
      .int(n % 2)
      .jump('ifeq', 'over')
      .ldc(BigInt(n))
      .op('pop2')
      .label('over'),
  loop(code, method, n) {
    const left = method.newLocal('I');
    code.int(1 + (n % 3)).local('istore', left);
    code.label('again').iinc(left, -1).local('iload', left).jump('ifgt', 'again');
  },
  switch(code, _, n) {
    code.int(n % 3);
    if (n % 2) code.tableswitch(0, ['a', 'b'], 'b');
    else code.lookupswitch([[1, 'a']], 'b');
    code.label('a').op('nop').label('b');
  },
  'a variable of two types'(code, method, n) {
    const slot = method.newLocal('D');
    code
      .op('dconst_1')
      .local('dstore', slot)
      .int(n % 2)
      .jump('ifne', 'over');
    code
      .ldc('text')
      .local('astore', slot + ((n % 4) >> 1))
      .label('over');
  },
  'an uninitialized object over a jump'(code) {
    code.type('new', 'java/lang/Object').op('dup').jump('goto', 'on').label('on');
    code.invoke('invokespecial', 'java/lang/Object', '<init>', '()V').op('pop');
  },
  'dead code': (code) => code.jump('goto', 'over').op('athrow', 'pop2').label('over'),
};

/** The choices for a class. They are used in turn, one for each instruction. */
export const choices = fc.array(
  fc.record({
    kind: fc.constantFrom(...Object.keys(INSERTIONS)),
    place: fc.constantFrom('insertBefore', 'insertAfter', 'rewrite', 'none', 'none', 'none'),
    n: fc.nat(1000),
  }),
  { minLength: 5, maxLength: 40 },
);

/** @param farAt makes the jumps over one instruction of each method too long for two bytes */
export function editHarmlessly(editor, chosen, farAt) {
  let turn = 0;
  for (const method of editor.methods) {
    const { instructions } = method;
    if (instructions.length === 0 || instructions.length > 1000) continue;
    if (farAt !== undefined) instructions[farAt % instructions.length].insertBefore((code) => nops(code, 33_000));
    method.insertAtStart((code) => {
      code.label('try').op('iconst_1', 'iconst_1', 'idiv', 'pop').jump('goto', 'on').label('catch').op('athrow');
      code.label('on').handler('try', 'catch', 'catch', 'java/lang/ArithmeticException');
    });
    for (const instruction of instructions) {
      const { kind, place, n } = chosen[turn++ % chosen.length];
      if (place === 'rewrite') writeAgain(instruction);
      else if (place !== 'none') instruction[place]((code) => INSERTIONS[kind](code, method, n));
    }
  }
}

function writeAgain(instruction) {
  const { mnemonic, targets, member, className } = instruction;
  if (/^(if|goto)/.test(mnemonic)) instruction.replace((code) => code.jump(mnemonic, targets[0]));
  else if (/^(get|put)/.test(mnemonic)) {
    instruction.replace((code) => code.field(mnemonic, member.className, member.name, member.descriptor));
  } else if (mnemonic === 'new') instruction.replace((code) => code.type('new', className));
}
