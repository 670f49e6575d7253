// Methods that verify, but that no compiler would write: any block may jump to any other, with operands on the stack.
import { Access, Opcode, OPCODES } from '@tazza/classfile';
import { Random } from '../../../tools/fuzz-classes/random.js';
import { create, PREFIXES, STATIC, type } from '../../interpreter/test/fake-vm.js';

const ARITHMETIC = OPCODES.slice(Opcode.iadd, Opcode.dcmpg + 1).filter(({ length }) => length === 1);
/** How many slots each copies from the top, and beneath how many more it puts them. */
const COPIES = { dup: [1, 0], dup_x1: [1, 1], dup_x2: [1, 2], dup2: [2, 0], dup2_x1: [2, 1], dup2_x2: [2, 2] };
const CONSTANTS = {
  I: [0, 1, 2, 3, -1, 200, 2 ** 31 - 1, -(2 ** 31)],
  J: [0n, 1n, -5n, 2n ** 40n],
  F: [0, 1.5, NaN].map((float) => ({ float })),
  D: [-0, 2.5, 1e300].map((double) => ({ double })),
};
/** `A` is a `Cell` here, and `R` an `int[]`. */
const DESCRIPTORS = { I: 'I', J: 'J', F: 'F', D: 'D', A: 'LCell;', R: '[I' };
const LETTERS = [...'IIIIJFDAAR'];
/** The arguments of a method: a small number, and how many more backward jumps it may take. */
const [INPUT, FUEL, HASH, SPARE] = [0, 1, 2, 3];

const sizeOf = (letter) => (letter === 'J' || letter === 'D' ? 2 : 1);
const prefixOf = (letter) => PREFIXES[letter] ?? 'a';

class MethodWriter {
  /** The letters of the operands. */
  stack = [];
  labels = 0;

  constructor(code, random, callee) {
    Object.assign(this, { code, random, callee });
    const first = random.oneIn(6) ? 250 : 6;
    const letters = [...'IIJFDAAR'];
    this.variables = letters.map((letter, at) => ({ letter, slot: first + 2 * at }));
    /** What the stack holds between blocks. */
    this.carried = Array.from({ length: random.pick([0, 0, 1, 2, 3]) }, () => random.pick(LETTERS));
    this.blockCount = 2 + random.below(7);
  }

  write() {
    const { code, random, blockCount } = this;
    code.op('iconst_0').local('istore', HASH);
    for (const { letter, slot } of this.variables) this.make(letter).store(slot);
    this.settle();
    const handlerCount = random.pick([0, 1, 1, 2]);
    const places = Array.from({ length: handlerCount }, () => random.below(blockCount));
    for (let block = 0; block < blockCount; block++) {
      code.label(`${block}`).op('nop');
      for (let count = random.below(7); count > 0; count--) this.step();
      this.settle();
      this.end(block);
      places.forEach((place, index) => place === block && this.handler(index, block));
    }
    code.label(`${blockCount}`).label('end');
    for (const { letter, slot } of this.variables) if (random.oneIn(2)) this.load(letter, slot);
    while (this.stack.length > 0) this.consume();
    code.local('iload', HASH).op('ireturn');
  }

  /** Writes instructions that take `pops` operands and leave the `pushes`. */
  effect(pops, pushes = '', ...mnemonics) {
    this.stack.splice(this.stack.length - pops, pops, ...pushes);
    this.code.op(...mnemonics);
    return this;
  }

  load(letter, slot = this.variable(letter)) {
    this.code.local(`${prefixOf(letter)}load`, slot);
    return this.effect(0, letter);
  }

  store(slot) {
    this.code.local(`${prefixOf(this.stack.pop())}store`, slot);
    return this;
  }

  variable(letter) {
    return this.random.pick(this.variables.filter((variable) => variable.letter === letter)).slot;
  }

  /** Pushes a value that needs no variable but the arguments. */
  make(letter) {
    const { code, random } = this;
    if (letter === 'A') create(code, random.pick(['Cell', 'Cell', 'Twin'])).type('checkcast', 'Cell');
    else if (letter === 'R') code.int(random.pick([3, 4, 8])).newarray('I');
    else if (letter === 'I' && random.oneIn(2)) code.local('iload', random.pick([INPUT, FUEL]));
    else code.ldc(random.pick(CONSTANTS[letter]));
    return this.effect(0, letter);
  }

  push(letter) {
    return this.random.oneIn(3) ? this.make(letter) : this.load(letter);
  }

  /** Makes sure that those are on top, mostly by using what is there. */
  need(letters) {
    const kept = [...letters].findLastIndex((_, at) => this.stack.join('').endsWith(letters.slice(0, at + 1))) + 1;
    for (const letter of letters.slice(kept)) this.push(letter);
    return this;
  }

  /** Mixes the top operand into the result. */
  consume() {
    const letter = this.stack.pop();
    if (letter === 'A') this.code.field('getfield', 'Cell', 'I', 'I');
    else this.code.op(...{ I: [], J: ['l2i'], F: ['f2i'], D: ['d2i'], R: ['iconst_1', 'iaload'] }[letter]);
    this.code.local('iload', HASH).int(31).op('imul', 'iadd').local('istore', HASH);
  }

  /** Brings the stack to the shape that it has between blocks. */
  settle() {
    const { stack, carried } = this;
    while (!carried.join('').startsWith(stack.join(''))) this.consume();
    for (const letter of carried.slice(stack.length)) this.push(letter);
  }

  /** How many operands fill exactly that many slots, beneath the top `skipped` ones. */
  countIn(slots, skipped = 0) {
    let [count, left] = [0, slots];
    while (left > 0 && count + skipped < this.stack.length) left -= sizeOf(this.stack.at(-1 - skipped - count++));
    return left === 0 ? count : undefined;
  }

  shuffle() {
    const { stack, random } = this;
    const mnemonic = random.pick([...Object.keys(COPIES), 'swap', 'pop', 'pop2']);
    const [slots, deeper] = COPIES[mnemonic] ?? [mnemonic === 'pop2' ? 2 : 1, mnemonic === 'swap' ? 1 : 0];
    const top = this.countIn(slots);
    const below = top && this.countIn(deeper, top);
    if (below === undefined) return this.push(random.pick(LETTERS));
    const taken = stack.slice(stack.length - top - below);
    const [under, over] = [taken.slice(0, below), taken.slice(below)];
    const left = mnemonic in COPIES ? [...over, ...taken] : mnemonic === 'swap' ? [...over, ...under] : [];
    return this.effect(taken.length, left, mnemonic);
  }

  index() {
    this.push('I');
    if (!this.random.oneIn(8)) this.code.op('iconst_1', 'iand');
    return this;
  }

  step() {
    const { code, random, stack } = this;
    const letter = random.pick(LETTERS);
    const field = (mnemonic) => code.field(mnemonic, 'Cell', letter, DESCRIPTORS[letter]);
    const arithmetic = () => {
      const { mnemonic, pops, pushes } = random.pick(ARITHMETIC);
      this.need(pops).effect(pops.length, pushes, mnemonic);
    };
    random.pick([
      arithmetic,
      arithmetic,
      () => this.push(letter).shuffle(),
      () => this.push(letter).shuffle(),
      () => this.need(letter).store(this.variable(letter)),
      () => this.need(letter).store(this.variable(letter)),
      () => code.iinc(this.variable('I'), random.pick([1, 1, -1, 300])),
      () => this.need('R').index().effect(2, 'I', 'iaload'),
      () => this.need('R').index().push('I').effect(3, '', 'iastore'),
      () => this.need(`A${letter}`).effect(2) && field('putfield'),
      // Only numbers are read, since a new cell's references are null.
      () => (letter in CONSTANTS || random.oneIn(8)) && this.need('A').effect(1, letter) && field('getfield'),
      () => this.need('AI').effect(2, 'I') && code.invoke('invokevirtual', 'Cell', 'add', '(I)I'),
      () => this.need('I').effect(1, 'I') && code.invoke('invokestatic', 'Cell', 'risk', '(I)I'),
      () => this.callee && this.need('I').effect(1, 'I', 'iconst_3') && code.invoke('invokestatic', ...this.callee),
      // The spare slots change their type, and a wide value overlaps what was there.
      () => {
        const slot = SPARE + random.below(2);
        this.need(letter).store(slot).push(random.pick(LETTERS)).load(letter, slot);
      },
      () => {
        const [other, done] = [`value ${this.labels++}`, `value ${this.labels++}`];
        this.test(other);
        code.int(1).jump('goto', done).label(other).int(0).label(done);
        stack.push('I');
      },
    ])();
  }

  test(target) {
    const { random } = this;
    const order = random.pick(['eq', 'ne', 'lt', 'ge', 'gt', 'le']);
    const [operands, jump] = random.pick([
      ['I', `if${order}`],
      ['II', `if_icmp${order}`],
      ['II', `if_icmp${order}`],
      ['AA', random.pick(['if_acmpeq', 'if_acmpne'])],
      ['A', random.pick(['ifnull', 'ifnonnull'])],
    ]);
    for (const letter of operands) this.push(letter);
    this.effect(operands.length).code.jump(jump, target);
  }

  payFuel() {
    this.code.iinc(FUEL, -1).local('iload', FUEL).jump('iflt', 'end');
  }

  end(block) {
    const { code, random, blockCount } = this;
    const targets = Array.from({ length: 4 }, () => random.below(blockCount + 1));
    const kind = random.pick(['fall', 'test', 'test', 'test', 'test', 'goto', 'goto_w', 'table', 'lookup']);
    const used = { fall: 0, table: 4, lookup: 3 }[kind] ?? 1;
    if (targets.slice(0, used).some((target) => target <= block)) this.payFuel();
    const [first, second, ...others] = targets.map(String);
    if (kind === 'test') this.test(first);
    else if (kind === 'table')
      this.push('I')
        .effect(1)
        .code.tableswitch(0, [second, ...others], first);
    else if (kind === 'lookup')
      this.push('I')
        .effect(1)
        .code.lookupswitch(
          [
            [-9, first],
            [2, second],
          ],
          others[0],
        );
    else if (kind !== 'fall') code.jump(kind, first);
  }

  /** It protects some blocks, perhaps itself among them, and goes on in any one. */
  handler(index, block) {
    const { code, random, blockCount } = this;
    const start = random.below(blockCount);
    const caught = random.pick([undefined, undefined, 'java/lang/ArithmeticException', 'Failure']);
    code.handler(`${start}`, `${start + 1 + random.below(blockCount - start)}`, `handler ${index}`, caught);
    code
      .jump('goto', `${block + 1}`)
      .label(`handler ${index}`)
      .op('pop')
      .iinc(HASH, 7);
    this.stack = [];
    this.settle();
    this.payFuel();
    code.jump('goto', `${random.below(blockCount + 1)}`);
  }
}

/** What the random methods use. */
export function supportClasses() {
  const adding = (writer, flags, operation) =>
    writer.method(flags, 'add', '(I)I', (code) => {
      code.op('aload_0', 'dup').field('getfield', 'Cell', 'I', 'I').op('iload_1', operation, 'dup_x1');
      code.field('putfield', 'Cell', 'I', 'I').invoke('invokestatic', 'Cell', 'risk', '(I)I').op('ireturn');
    });
  const cell = type('Cell', { fields: DESCRIPTORS }).method(STATIC, 'risk', '(I)I', (code) => {
    code.op('iload_0').int(7).op('iand', 'iconst_5').jump('if_icmpeq', 'fail').op('iload_0', 'ireturn');
    create(code.label('fail'), 'Failure').op('athrow');
  });
  return [
    adding(cell, Access.Public, 'iadd'),
    adding(type('Twin', { superName: 'Cell' }), Access.Public | Access.Synchronized, 'isub'),
    type('Failure', { superName: 'java/lang/Throwable' }),
  ];
}

/** A class with a method `f(input, fuel)` that calls a method `g`. It depends on its name alone. */
export function randomClass(name) {
  const random = new Random(name);
  const flags = () => STATIC | (random.oneIn(6) ? Access.Synchronized : 0);
  return type(name)
    .method(flags(), 'g', '(II)I', (code) => new MethodWriter(code, random).write())
    .method(flags(), 'f', '(II)I', (code) => new MethodWriter(code, random, [name, 'g', '(II)I']).write());
}
