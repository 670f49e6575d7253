// Changes to a well-formed class file. Most aim at one structure, so that the mutant gets past the checks before it.
import { classfile } from './packages.js';

const { encodeModifiedUtf8, instructionLength, localAccess, OPCODES, Opcode, parseClass, Tag, u2, u4 } = classfile;

const TEXTS = [
  ...[
    '',
    '<init>',
    '<clinit>',
    '<x>',
    'a.b',
    'a/b',
    'a//b',
    '/a',
    'a/',
    'a;',
    'a-b',
    '1a',
    'é',
    'a\0',
    '€',
    'a\u{1d49c}',
  ],
  ...['V', 'I', 'J', '[V', '[I', 'L;', 'La', 'La/;', 'La.b;', '()', '()V', '()I', '(V)V', '(J)V', '(I)VV', '([)V'],
  ...[`${'['.repeat(255)}I`, `${'['.repeat(256)}I`, `(${'J'.repeat(127)}I)V`, `(${'J'.repeat(128)})V`],
  ...['java/lang/Object', 'java/lang/Cloneable', 'java/lang/Runnable', 'java/lang/Throwable', 'Absent'],
  ...['[Ljava/lang/Object;', '[[Ljava/io/Serializable;', 'Ljava/lang/Object;', 'Ljava/lang/String;'],
  ...['Code', 'ConstantValue', 'Exceptions', 'Signature', 'Synthetic', 'Deprecated', 'NestHost', 'NestMembers'],
  ...['Record', 'PermittedSubclasses', 'StackMapTable', 'LocalVariableTable', 'LocalVariableTypeTable'],
  ...['InnerClasses', 'EnclosingMethod', 'BootstrapMethods', 'MethodParameters', 'SourceDebugExtension'],
];
const SAME_SIZE_TAGS = [
  [3, 4, 9, 10, 11, 12, 17, 18],
  [5, 6],
  [7, 8, 16, 19, 20],
];

/** A class file being changed. Offsets are those of the original, so only the last change may move bytes. */
class Mutant {
  constructor(bytes, random) {
    this.file = parseClass(bytes);
    this.bytes = Buffer.from(bytes);
    this.random = random;
    this.codes = this.file.methods.flatMap(({ code }) => code ?? []);
    // Changes to code all go to one method, more often a long one.
    const candidates = [random.pick(this.codes), random.pick(this.codes)];
    this.code = candidates.sort((a, b) => b?.bytecode.length - a?.bytecode.length)[0];
  }

  offsetOf(view) {
    return view.byteOffset - this.file.bytes.byteOffset;
  }

  setU2(at, value) {
    this.bytes.writeUInt16BE(value & 0xffff, at);
  }

  splice(at, removed, inserted = []) {
    this.bytes = Buffer.concat([this.bytes.subarray(0, at), Buffer.from(inserted), this.bytes.subarray(at + removed)]);
  }

  /** A constant, most often with this tag. */
  constant(tag) {
    const { pool } = this.file;
    const like = Array.from({ length: pool.count }, (_, index) => index).filter((index) => pool.tag(index) === tag);
    return like.length === 0 || this.random.oneIn(6) ? this.random.below(pool.count + 1) : this.random.pick(like);
  }

  /** Treats two bytes as a small number or as an index. */
  perturb(at) {
    const { random, bytes, file } = this;
    if (at + 2 > bytes.length) return;
    const value = u2(bytes, at);
    if (random.oneIn(2)) this.setU2(at, this.constant(file.pool.tag(value)));
    else this.setU2(at, random.pick([0, 0xffff, value + 1, value - 1, value + 2, value ^ (1 << random.below(16))]));
  }

  /** The offsets of the instructions of the chosen method. */
  get instructions() {
    const { bytecode } = this.code;
    const offsets = [];
    for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci)) offsets.push(bci);
    return offsets;
  }

  /** An instruction of the chosen method, if one passes the test. */
  instruction(test = () => true) {
    const { bytecode } = this.code;
    const bci = this.random.pick(this.instructions.filter((each) => test(bytecode[each], each)));
    if (bci === undefined) return undefined;
    return { bci, at: this.offsetOf(bytecode) + bci, length: instructionLength(bytecode, bci) };
  }

  /** An attribute, with the structure that has it. */
  attribute() {
    const { file, random } = this;
    const owners = random.pick([[file], [file], file.fields, file.methods, this.codes, file.recordComponents ?? []]);
    const owner = random.pick(owners) ?? file;
    const contents = random.pick(owner.attributes)?.contents;
    return contents && { owner, at: this.offsetOf(contents), length: contents.length };
  }

  /** Replaces bytes inside the attributes of `owner`, and keeps the length of an attribute around those right. */
  spliceAttributes(owner, at, removed, inserted = []) {
    const record = this.file.attribute('Record');
    let outer;
    if (owner.bytecode) outer = this.offsetOf(owner.bytecode) - 12;
    else if (owner !== this.file && owner.accessFlags === undefined) outer = this.offsetOf(record) - 4;
    if (outer) this.bytes.writeUInt32BE((u4(this.bytes, outer) + inserted.length - removed) >>> 0, outer);
    this.splice(at, removed, inserted);
  }
}

const IN_FORMAT = {
  byte: ({ bytes, random }) => (bytes[random.below(bytes.length)] = random.below(256)),
  word: (mutant) =>
    mutant.perturb(mutant.file.pool.end + mutant.random.below(mutant.bytes.length - mutant.file.pool.end)),
  header: (mutant) => mutant.perturb(mutant.random.pick([4, 8, ...[2, 4, 6, 8].map((n) => mutant.file.pool.end + n)])),
  flags(mutant) {
    const { file, random, bytes } = mutant;
    const member = random.pick(random.pick([[], file.fields, file.methods, file.methods]));
    const at = member ? member.attributesOffset - 6 : file.pool.end;
    do mutant.setU2(at, u2(bytes, at) ^ (1 << random.below(16)));
    while (random.oneIn(2));
  },
  member(mutant) {
    const member = mutant.random.pick([...mutant.file.fields, ...mutant.file.methods]);
    if (member) mutant.perturb(member.attributesOffset - 2 * mutant.random.below(3));
  },
  reference(mutant) {
    const { file, random, bytes } = mutant;
    const index = 1 + random.below(file.pool.count - 1);
    const [tag, at] = [file.pool.tag(index), file.pool.offset(index)];
    if (tag === Tag.MethodHandle && random.oneIn(2)) bytes[at] = random.below(11);
    else if (tag === Tag.MethodHandle) mutant.perturb(at + 1);
    else if (tag >= Tag.Class) mutant.perturb(SAME_SIZE_TAGS[0].includes(tag) ? at + 2 * random.below(2) : at);
  },
  tag({ file, random, bytes }) {
    const index = 1 + random.below(file.pool.count - 1);
    const tags = SAME_SIZE_TAGS.find((group) => group.includes(file.pool.tag(index)));
    if (tags) bytes[file.pool.offset(index) - 1] = random.pick(tags);
  },
  attribute(mutant) {
    const { at, length } = mutant.attribute() ?? {};
    const { random } = mutant;
    if (at) mutant.perturb(random.oneIn(3) ? at - random.pick([2, 6]) : at + 2 * random.below(length >> 1));
  },
};

const MOVING = {
  cut: (mutant) => mutant.splice(mutant.random.below(mutant.bytes.length), mutant.random.pick([1, 2, 1e9])),
  insert: (mutant) => mutant.splice(mutant.random.below(mutant.bytes.length + 1), 0, [mutant.random.below(256)]),
  text: replaceText((random) => random.pick(TEXTS)),
  letter: replaceText((random, text) => {
    const at = random.below(text.length + 1);
    return text.slice(0, at) + random.pick([...'./;[<>()LVIJ-$ 1é́', '']) + text.slice(at + random.below(2));
  }),
  copyAttribute(mutant) {
    const [source, other] = [mutant.attribute(), mutant.attribute()];
    if (!source || !other) return;
    const { owner, at } = mutant.random.oneIn(2) ? source : other;
    mutant.setU2(owner.attributesOffset, u2(mutant.bytes, owner.attributesOffset) + 1);
    mutant.spliceAttributes(owner, at - 6, 0, mutant.bytes.subarray(source.at - 6, source.at + source.length));
  },
  dropAttribute(mutant) {
    const { owner, at, length } = mutant.attribute() ?? {};
    if (!owner) return;
    mutant.setU2(owner.attributesOffset, u2(mutant.bytes, owner.attributesOffset) - 1);
    mutant.spliceAttributes(owner, at - 6, length + 6);
  },
  resizeAttribute(mutant) {
    const { owner, at, length } = mutant.attribute() ?? {};
    if (!owner) return;
    const size = Math.max(0, length + mutant.random.pick([-length, -2, -1, 1, 2]));
    mutant.bytes.writeUInt32BE(size, at - 4);
    mutant.spliceAttributes(owner, at, length, Buffer.concat([mutant.bytes.subarray(at, at + length)], size));
  },
};

function replaceText(replace) {
  return (mutant) => {
    const { pool } = mutant.file;
    const index = mutant.constant(Tag.Utf8);
    if (pool.tag(index) !== Tag.Utf8) return;
    const text = encodeModifiedUtf8(replace(mutant.random, pool.utf8(index)));
    mutant.setU2(pool.offset(index), text.length);
    mutant.splice(pool.offset(index) + 2, pool.utf8Bytes(index).length, text);
  };
}

const isJump = (opcode) => (opcode >= Opcode.ifeq && opcode <= Opcode.jsr) || opcode >> 1 === Opcode.ifnull >> 1;
const hasConstant = (opcode) => OPCODES[opcode].length > 2 && !isJump(opcode) && opcode !== Opcode.iinc;

const IN_CODE = {
  opcode(mutant) {
    const { random, bytes } = mutant;
    const { at, length } = mutant.instruction();
    const reach = random.pick([4, 20, 256]);
    const fits = (opcode) => OPCODES[opcode].length === length && Math.abs(opcode - bytes[at]) <= reach;
    bytes[at] = random.pick([...OPCODES.keys()].filter(fits)) ?? random.below(256);
  },
  codeByte(mutant) {
    const { at, length } = mutant.instruction();
    mutant.bytes[at + mutant.random.below(length)] = mutant.random.below(mutant.random.pick([4, 256]));
  },
  erase(mutant) {
    const { at, length } = mutant.instruction();
    mutant.bytes.fill(Opcode.nop, at, at + length);
  },
  swap(mutant) {
    const first = mutant.instruction();
    const second = mutant.instruction((opcode) => OPCODES[opcode].length === first.length);
    if (!second) return;
    mutant.bytes.set(mutant.file.bytes.subarray(first.at, first.at + first.length), second.at);
    mutant.bytes.set(mutant.file.bytes.subarray(second.at, second.at + first.length), first.at);
  },
  operand(mutant) {
    const { at } = mutant.instruction(hasConstant) ?? {};
    if (at) mutant.setU2(at + 1, mutant.constant(mutant.file.pool.tag(u2(mutant.bytes, at + 1))));
  },
  jump(mutant) {
    const { at, bci } = mutant.instruction(isJump) ?? {};
    if (at) mutant.setU2(at + 1, mutant.random.pick(mutant.instructions) - bci);
  },
  local(mutant) {
    const { code, random, bytes } = mutant;
    const { at, bci, length } = mutant.instruction((_, each) => localAccess(code.bytecode, each)) ?? {};
    if (length > 1) bytes[at + 1] = random.below(code.maxLocals + 1);
    else if (at) bytes[at] += random.below(4) - localAccess(code.bytecode, bci).slot;
  },
  limits(mutant) {
    const at = mutant.offsetOf(mutant.code.bytecode) - mutant.random.pick([6, 8]);
    mutant.setU2(at, u2(mutant.bytes, at) + mutant.random.pick([-2, -1, -1, 1]));
  },
  handler(mutant) {
    const { random } = mutant;
    const { handlers, attributesOffset } = mutant.code;
    const word = random.below(4 * handlers.length);
    const value = word % 4 === 3 ? mutant.constant(Tag.Class) : random.pick(mutant.instructions);
    if (handlers.length > 0) mutant.setU2(attributesOffset - 8 * handlers.length + 2 * word, value + random.oneIn(8));
  },
  stackMap(mutant) {
    const { random, bytes } = mutant;
    const table = mutant.code.attribute('StackMapTable');
    if (!table) return;
    const at = mutant.offsetOf(table) + random.below(table.length);
    if (bytes[at] === Tag.Class && random.below(3) > 0) mutant.setU2(at + 1, mutant.constant(Tag.Class));
    else
      bytes[at] = random.pick([random.below(9), random.below(9), bytes[at] + 1, bytes[at] - 1, 246 + random.below(10)]);
  },
};

/**
 * @param {Uint8Array} original
 * @param {import('./random.js').Random} random
 * @returns {{ bytes: Uint8Array, changes: string[] }} A class that differs from the original, and the names of the changes.
 */
export function mutate(original, random) {
  const mutant = new Mutant(original, random);
  const changes = [];
  const apply = (table) => {
    changes.push(random.pick(Object.keys(table)));
    table[changes.at(-1)](mutant);
  };
  // The version picks the verifier, and most rules of the format.
  if (random.oneIn(3)) {
    const version = random.oneIn(4) ? 44 + random.below(27) : 45 + random.below(7);
    changes.push(`version ${version}`);
    mutant.setU2(6, version);
  }
  const unchanged = Buffer.from(mutant.bytes);
  while (mutant.bytes.equals(unchanged)) {
    const table = random.pick([IN_FORMAT, MOVING, ...(mutant.code ? [IN_CODE, IN_CODE, IN_CODE] : [])]);
    apply(table);
    if (table === IN_CODE && random.oneIn(4)) apply(IN_CODE);
  }
  return { bytes: mutant.bytes, changes };
}
