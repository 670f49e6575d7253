// `java.exe`. Maven's and Gradle's scripts look for that file, and Node starts no batch file without a shell. So this writes
// a program for x86-64, in the PE format, that runs a fixed command followed by its own arguments.
import type { TazzaCommand } from './launch-scripts.ts';

const [FILE_ALIGNMENT, PAGE] = [0x200, 0x1000];
/** The addresses of the two sections, from the start of the image. */
const [CODE, DATA] = [PAGE, 2 * PAGE];
/** A command line has at most 32,767 characters, and so has the program's own path. */
const LONGEST_ARGUMENTS = 2 ** 17 + 64;
/** `JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE` and `SILENT_BREAKAWAY_OK`: killing the launcher kills the VM, but not its children. */
const JOB_LIMITS = 0x3000;

/** Bytes in hexadecimal, a label that ends in a colon, or bytes and then the 32-bit distance to a label. */
type Instruction = string | readonly [bytes: string, label: string];

const call = (name: string): Instruction => ['ff15', name];
const leaRcx = (label: string): Instruction => ['488d0d', label];
const leaRdx = (label: string): Instruction => ['488d15', label];

const APPEND_OWN_PATH: readonly Instruction[] = [
  '31c9 41b8ff7f0000', // xor ecx, ecx; mov r8d, 32767
  leaRdx('arguments'),
  call('GetModuleFileNameW'),
  leaRcx('arguments'),
  leaRdx('suffix'),
  call('lstrcatW'),
];

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value >>> 0);
  return bytes;
}

function program(variables: number, messageLength: number, namesItself: boolean): Instruction[] {
  return [
    '4883ec58', // sub rsp, 88
    // Skip the program's own name, which ends at a space outside quotes.
    call('GetCommandLineW'),
    '31d2', // xor edx, edx
    'skip:',
    '0fb708 85c9', // movzx ecx, word [rax]; test ecx, ecx
    ['0f84', 'append'], // jz
    '83f922 7502 f7d2', // cmp ecx, '"'; jne +2; not edx
    '85d2 7509 83f920', // test edx, edx; jnz +9; cmp ecx, ' '
    ['0f86', 'append'], // jbe
    '4883c002', // add rax, 2
    ['e9', 'skip'], // jmp
    'append:',
    '4889c3', // mov rbx, rax
    ...(namesItself ? APPEND_OWN_PATH : []),
    leaRcx('arguments'),
    '4889da', // mov rdx, rbx
    call('lstrcatW'),
    ...Array.from({ length: variables }, (_, i) => [
      leaRcx(`name${i}`),
      leaRdx(`value${i}`),
      call('SetEnvironmentVariableW'),
    ]).flat(),

    '31c9 31d2', // xor ecx, ecx; xor edx, edx
    call('CreateJobObjectW'),
    '4889c3 4889c1 ba09000000 41b990000000', // mov rbx, rax; mov rcx, rax; mov edx, ExtendedLimitInformation; mov r9d, 144
    ['4c8d05', 'limits'], // lea r8
    call('SetInformationJobObject'),
    leaRcx('handler'),
    'ba01000000', // mov edx, TRUE
    call('SetConsoleCtrlHandler'),

    leaRcx('startup'),
    call('GetStartupInfoW'),
    '31c9 4531c0 4531c9', // xor ecx, ecx; xor r8d, r8d; xor r9d, r9d
    leaRdx('command'),
    '48c744242001000000', // mov qword [rsp+32], TRUE: inherit the handles
    '4c89442428 4c89442430 4c89442438', // mov [rsp+40], r8, and so on: no flags, this environment, this folder
    ['488d05', 'startup'], // lea rax
    '4889442440', // mov [rsp+64], rax
    ['488d05', 'child'], // lea rax
    '4889442448', // mov [rsp+72], rax
    call('CreateProcessW'),
    '85c0', // test eax, eax
    ['0f84', 'failed'], // jz
    '4889d9', // mov rcx, rbx
    ['488b15', 'child'], // mov rdx
    call('AssignProcessToJobObject'),
    ['488b0d', 'child'], // mov rcx
    '83caff', // or edx, INFINITE
    call('WaitForSingleObject'),
    ['488b0d', 'child'], // mov rcx
    leaRdx('status'),
    call('GetExitCodeProcess'),
    'exit:',
    ['8b0d', 'status'], // mov ecx
    call('ExitProcess'),

    'failed:',
    'b9f4ffffff', // mov ecx, STD_ERROR_HANDLE
    call('GetStdHandle'),
    `4889c1 41b8${word(messageLength).toString('hex')}`, // mov rcx, rax; mov r8d, the length
    leaRdx('message'),
    ['4c8d0d', 'written'], // lea r9
    '48c744242000000000', // mov qword [rsp+32], NULL
    call('WriteFile'),
    ['e9', 'exit'], // jmp

    // Ctrl-C reaches the VM too. The thread that is made for it sleeps, and the VM's end ends the launcher.
    'handler:',
    '83c9ff', // or ecx, INFINITE
    ['ff25', 'Sleep'], // jmp
  ];
}

/** Bytes that are to lie at an address. */
class Section {
  bytes = Buffer.alloc(0);
  readonly labels = new Map<string, number>();
  private readonly start: number;

  constructor(start: number) {
    this.start = start;
  }

  get end(): number {
    return this.start + this.bytes.length;
  }

  append(...parts: Buffer[]): void {
    this.bytes = Buffer.concat([this.bytes, ...parts]);
  }

  /** Aligned for any type. Returns its address. */
  define(label: string, ...parts: Buffer[]): number {
    this.append(Buffer.alloc(-this.end & 7));
    const address = this.end;
    this.labels.set(label, address);
    this.append(...parts);
    return address;
  }
}

function assemble(instructions: readonly Instruction[], data: Section): Buffer {
  const code = new Section(CODE);
  const uses: [end: number, label: string][] = [];
  for (const instruction of instructions) {
    const [text, label] = typeof instruction === 'string' ? [instruction] : instruction;
    if (text.endsWith(':')) code.labels.set(text.slice(0, -1), code.end);
    else code.append(Buffer.from(text.replaceAll(' ', ''), 'hex'), ...(label ? [word(0)] : []));
    if (label) uses.push([code.end, label]);
  }
  for (const [end, label] of uses)
    code.bytes.writeInt32LE(((code.labels.get(label) ?? data.labels.get(label)) as number) - end, end - CODE - 4);
  return code.bytes;
}

/** Returns the address of the import directory. Each function's slot is labelled with its name. */
function importFromKernel32(data: Section, functions: readonly string[]): number {
  const names = functions.map((name) => data.define('', Buffer.from(`\0\0${name}\0`)));
  const [lookUpTable, addressTable] = [1, 2].map(() => {
    const slots = names.map((address, i) => data.define(functions[i], word(address), word(0)));
    data.append(Buffer.alloc(8));
    return slots[0];
  });
  const library = data.define('', Buffer.from('KERNEL32.dll\0'));
  return data.define('', ...[lookUpTable, 0, 0, library, addressTable].map(word), Buffer.alloc(20));
}

function image(code: Buffer, data: Buffer, imports: number): Buffer {
  const align = (size: number, unit: number): number => Math.ceil(size / unit) * unit;
  const [text, initialized] = [code, data].map((bytes) => Buffer.concat([bytes], align(bytes.length, FILE_ALIGNMENT)));
  const dataSize = data.length + LONGEST_ARGUMENTS;
  const header = Buffer.alloc(FILE_ALIGNMENT);
  const put = (offset: number, ...values: number[]): number => Buffer.concat(values.map(word)).copy(header, offset);
  const [signature, optional, sections] = [64, 88, 328];
  header.write('MZ');
  put(60, signature);
  header.write('PE', signature);
  // x86-64 and two sections; the optional header's size, and an executable that can use large addresses.
  put(signature + 4, 0x0002_8664, 0, 0, 0, 0x0022_00f0);
  // PE32+, the sizes, the entry point, the base of the code, that of the image, and the alignments.
  put(optional, 0x20b, text.length, initialized.length, 0, CODE, CODE, 0x4000_0000, 1, PAGE, FILE_ALIGNMENT);
  // For Windows 6.0 and later; the sizes of the image and the headers; a console program, with ASLR and DEP.
  put(optional + 40, 6, 0, 6, 0, DATA + align(dataSize, PAGE), FILE_ALIGNMENT, 0, 0x0160_0003);
  // The stack and the heap, and sixteen directories, of which the second is the imports.
  put(optional + 72, 2 ** 20, 0, PAGE, 0, 2 ** 20, 0, PAGE, 0, 0, 16, 0, 0, imports, 40);
  header.write('.text', sections);
  put(sections + 8, code.length, CODE, text.length, FILE_ALIGNMENT, 0, 0, 0, 0x6000_0020);
  header.write('.data', sections + 40);
  put(sections + 48, dataSize, DATA, initialized.length, FILE_ALIGNMENT + text.length, 0, 0, 0, 0xc000_0040);
  return Buffer.concat([header, text, initialized]);
}

/** With a `suffix`, the command goes on with the program's own path and then that. */
function launcher(command: string, variables: Record<string, string>, failure: string, suffix?: string): Buffer {
  const wide = (text: string): Buffer => Buffer.from(text, 'utf16le');
  const message = Buffer.from(`Error: ${failure}\r\n`);
  const instructions = program(Object.keys(variables).length, message.length, suffix !== undefined);
  const labels = instructions.flatMap((instruction) => (typeof instruction === 'string' ? [] : instruction[1]));
  const data = new Section(DATA);
  const imports = importFromKernel32(data, [...new Set(labels.filter((label) => /^([A-Z]|lstr)/.test(label)))]);
  for (const [i, [name, value]] of Object.entries(variables).entries()) {
    data.define(`name${i}`, wide(`${name}\0`));
    data.define(`value${i}`, wide(`${value}\0`));
  }
  data.define('limits', Buffer.alloc(16), word(JOB_LIMITS), Buffer.alloc(124));
  data.define('startup', Buffer.alloc(104));
  data.define('child', Buffer.alloc(24));
  data.define('status', word(1));
  data.define('written', word(0));
  data.define('message', message);
  if (suffix !== undefined) data.define('suffix', wide(`${suffix}\0`));
  data.define('command', wide(command));
  data.labels.set('arguments', data.end);
  return image(assemble(instructions, data), data.bytes, imports);
}

/** The program that is to lie at `path`. No word may have a quotation mark, or end in a backslash. */
export function windowsLauncher({ words, variables = {} }: TazzaCommand, path: string): Buffer {
  const command = [...words, `--tool=${path}`].map((text) => `"${text}"`).join(' ');
  return launcher(command, variables, `Cannot start ${words[0]}. Run "tazza home" again.`);
}

/** A program that, as `NAME.exe`, runs the `NAME.exe.cjs` beside it. It finds Node by its name, as npm's commands do. */
export function scriptLauncher(): Buffer {
  return launcher('node -- "', {}, 'Cannot start node. It must be on the PATH.', '.cjs"');
}
