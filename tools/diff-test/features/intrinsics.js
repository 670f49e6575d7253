// Calls that reach each of the VM's intrinsics and the JIT's rules for the library. Var handles reach those of Unsafe.
import { array, stored } from '../expressions.js';
import { PRIMITIVES } from '../scope.js';
import { java, member } from '../tree.js';
import { BUFFERS, BYTES, CHARS, edge, withOperands } from './operands.js';
import { caught, hash, observe } from './values.js';

const lines = (text) => text.trim().split(/\s*\n\s*/);

const NUMBERS = [
  ...['Math', 'StrictMath'].flatMap((holder) =>
    lines(`sqrt(#D) \n floor(#D) \n ceil(#D) \n rint(#D) \n abs(#D) \n abs(#F) \n abs(#I) \n fma(#D, #D, #D)
      fma(#F, #F, #F) \n min(#D, #D) \n max(#D, #D) \n min(#F, #F) \n max(#F, #F) \n min(#I, #I) \n max(#I, #I)
      min(#J, #J) \n max(#J, #J)`).map((call) => `${holder}.${call}`),
  ),
  ...['sin', 'log', 'atan'].map((name) => `StrictMath.${name}(#D)`),
  ...['numberOfLeadingZeros', 'numberOfTrailingZeros', 'bitCount'].flatMap((f) => [
    `Integer.${f}(#I)`,
    `Long.${f}(#J)`,
  ]),
  ...['rotateLeft', 'rotateRight'].flatMap((name) => [`Integer.${name}(#I, #I)`, `Long.${name}(#J, #I)`]),
  'Float.floatToRawIntBits(Float.intBitsToFloat(#I & ~0x800000))',
  'Double.doubleToRawLongBits(Double.longBitsToDouble(#J & ~(1L << 52)))',
  'Objects.checkIndex(#n, #m)',
  'Objects.checkIndex((long) #n, #m)',
];

const OBJECTS = lines(`
  #O.getClass()
  #C.isInstance(#O)
  #C.isAssignableFrom(#C)
  #C.cast(#O)
  #C.isArray()
  #C.isInterface()
  #C.isPrimitive()
  #C.isHidden()
  #C.getSuperclass()
  System.identityHashCode(o) == Objects.hashCode(o)
  System.identityHashCode(a) == a.hashCode()
  Array.getLength(phase < 2 ? #[ : #O)
  Array.get(phase < 2 ? pool : #O, #n / 4)
  Array.get(#[, #n / 4)
  Array.newInstance(#C, #m - 20 * (phase / 3))
  Arrays.copyOf(pool, #m)
  pool.clone()[#n / 4]
  #b.clone()
  new ArrayList<>(Arrays.asList(pool)).clone() instanceof List<?>
  Thread.currentThread().getName()
  new WeakReference<>(FIXED).get()
  new WeakReference<>(FIXED).refersTo(#A)
  new SoftReference<>(phase > 1 ? null : FIXED).get()
  new PhantomReference<>(FIXED, null).refersTo(#A)
  MethodHandles.lookup().lookupClass()
  System.nanoTime() - System.nanoTime() <= 0 && System.currentTimeMillis() > 0`);

const TEXTS = lines(`
  #S.equals(#S)
  #S.substring(#n).equals(#S.substring(#n))
  #S.indexOf(#I & 255, #n)
  #S.indexOf(#I)
  #S.indexOf(#S, #n)
  #S.indexOf(#S.substring(#n, #m / 2 + 8))
  #S.charAt(#n)
  #S.compareTo(#S)
  #S.startsWith(#S, #n)
  #S.substring(#n)
  #S.toCharArray()
  #S.concat(#S)
  #S.replace('1', (char) #I)
  new StringBuilder(#S).append((char) #I).append(#S).reverse().toString()
  new String(#c, #n, #m)
  new String(#b, #n, #m, StandardCharsets.ISO_8859_1)
  new String(#b, #n, #m, StandardCharsets.UTF_8)
  new String(#b, #n, #m, StandardCharsets.US_ASCII)
  #S.getBytes(StandardCharsets.UTF_8)
  #S.getBytes(StandardCharsets.ISO_8859_1)
  Base64.getEncoder().encode(Arrays.copyOf(#b, #m))
  Base64.getUrlEncoder().withoutPadding().encodeToString(Arrays.copyOf(#b, #m))
  Base64.getMimeEncoder().encodeToString(#b)
  Base64.getDecoder().decode(Base64.getEncoder().encode(Arrays.copyOf(#b, #m)))
  Base64.getUrlDecoder().decode(#S.substring(0, phase < 2 ? 4 : #m))
  Base64.getMimeDecoder().decode(#S)
  Arrays.hashCode(#b)
  Arrays.hashCode(#c)
  Arrays.mismatch(#b, #n, #m, #b, #n, #m)
  Arrays.compare(#c, #n, #m, #c, #n, #m)
  #U.mismatch(#U)
  #U.getLong(#n)
  #U.getChar(#n)`);

const BIG_NUMBERS = lines(`
  #N.multiply(#N)
  #N.pow(2)
  #N.modPow(BigInteger.valueOf(#m), #N.abs())`);

/** Statements, each with what it changes. */
const CHANGES = [
  ['System.arraycopy(#b, #n, #b, #n, #m);', BYTES],
  ['System.arraycopy(#c, #n, #c, #n, #m);', CHARS],
  ['System.arraycopy(phase < 2 ? TABLE : #O, #n / 8, ints, #n / 8, 2);', 'ints'],
  ['System.arraycopy(phase < 2 ? pool : shapes, #n / 8, pool, #n / 8, 2);', 'pool[1]'],
  ['Array.set(pool, #n / 4, phase < 2 ? #A : #O);', 'pool[1]'],
  ['Arrays.fill(#b, #n, #m, (byte) #I);', BYTES],
  ['Arrays.fill(#c, #n, #m, (char) #I);', CHARS],
  ['#S.getChars(#n, #m, #c, #n);', CHARS],
  ['#U.put(#n, #b, #n, #m);', java`${BUFFERS}[0].hashCode()`],
  ['#U.get(#n, #b, #n, #m);', BYTES],
  ['#U.putInt(#n, #I).putShort(#n, (short) #I).putLong(#n, #J);', BYTES],
  ['Thread.onSpinWait();', 'signal'],
];

const SCOPED = member('SCOPED', 'static final ScopedValue<Integer> SCOPED = ScopedValue.newInstance();');

const from = (patterns) => (s) => withOperands(s, s.random.pick(patterns));
/** For calls that take as long as hundreds of statements. */
const dear = (make) => (s) => (s.repeats > 8 ? undefined : ((s.method.cost += 30 * s.repeats), make(s)));

const CALLS = {
  numberIntrinsic: [8, from(NUMBERS)],
  objectIntrinsic: [8, from(OBJECTS)],
  textIntrinsic: [12, dear(from(TEXTS))],
  bigNumber: [2, dear(from(BIG_NUMBERS))],
  arrayIntrinsic: [
    2,
    (s) => {
      const type = s.primitive();
      const pair = java`${array(s, type, 1)}, ${array(s, type, 1)}`;
      return s.pick(java`Arrays.mismatch(${pair})`, java`Arrays.equals(${pair})`, array(s, type, 1));
    },
  ],
  scopedValue: [
    1,
    dear((s) =>
      s.style.release < 25
        ? undefined
        : java`ScopedValue.where(${SCOPED}, round).call(() -> SCOPED.get() + SCOPED.get())`,
    ),
  ],
};

function change(s) {
  const [pattern, changed] = s.random.pick(CHANGES);
  return java`${caught(s, withOperands(s, pattern))}\n${observe(changed)}`;
}

function fillRange(s) {
  const [type, name] = [s.pick(...Object.keys(PRIMITIVES)), s.freshName('r')];
  const range = s.random.oneIn(3) ? '' : java`${edge(s)}, 16 + ${edge(s)}, `;
  const filling = caught(s, java`Arrays.fill(${name}, ${range}${stored(s, type, 1)});`);
  return java`{\n${type}[] ${name} = new ${type}[33];\n${filling}\n${observe(name)}\n}`;
}

function checksum(s) {
  const name = s.freshName('c');
  const updates = withOperands(s, `${name}.update(#I);\n${name}.update(#b, #n, #m);\n${name}.update(#U.slice());`);
  const type = s.pick('CRC32', 'Adler32');
  return java`{\n${type} ${name} = new ${type}();\n${caught(s, updates)}\n${observe(`${name}.getValue()`)}\n}`;
}

export const intrinsics = {
  values: { intrinsic: [8, (s) => hash(s.choose(CALLS))] },
  statements: {
    intrinsic: [12, (s) => caught(s, observe(s.choose(CALLS)))],
    bulkIntrinsic: [4, dear(change)],
    fillRange: [2, dear(fillRange)],
    checksum: [1, dear(checksum)],
  },
};
