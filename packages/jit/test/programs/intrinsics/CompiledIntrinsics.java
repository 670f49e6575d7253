// test: {"flags": ["-XX:CompileThreshold=30"]}
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Checksum;

/** What the compiler knows of the library: first for inputs that work, then for some that fail. */
public class CompiledIntrinsics implements Cloneable {
  interface Probe {
    Object run(int n, boolean isWild) throws Throwable;
  }

  static final Random RANDOM = new Random(1);
  static final Class<?>[] TYPES = {
    String.class, Runnable.class, int[].class, Object[][].class, Object.class, Integer.class, int.class, void.class, null
  };
  static final Object[] OBJECTS = {"text", new int[2], new String[1][1], 5, new Thread(), null};
  static final VarHandle COUNT, LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  static final VarHandle ELEMENTS = MethodHandles.arrayElementVarHandle(Object[].class);
  static final MethodHandle LENGTH, GUARDED, CONSTRUCTOR;

  static {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      COUNT = lookup.findVarHandle(CompiledIntrinsics.class, "count", int.class);
      LENGTH = lookup.findVirtual(CharSequence.class, "length", MethodType.methodType(int.class));
      CONSTRUCTOR = lookup.findConstructor(CompiledIntrinsics.class, MethodType.methodType(void.class));
      MethodHandle fallback = MethodHandles.dropArguments(MethodHandles.constant(int.class, -1), 0, Throwable.class);
      GUARDED = MethodHandles.catchException(LENGTH, Throwable.class, fallback);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  int count = 1;

  static int below(int bound, boolean isWild) {
    if (isWild && RANDOM.nextInt(8) == 0) return RANDOM.nextBoolean() ? -1 : bound + RANDOM.nextInt(3);
    return RANDOM.nextInt(bound);
  }

  static byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) bytes[i] = (byte) (i + 1);
    return bytes;
  }

  static Class<?> type(boolean isWild) {
    return TYPES[RANDOM.nextInt(isWild ? TYPES.length : 3)];
  }

  static Object object(boolean isWild) {
    return OBJECTS[RANDOM.nextInt(isWild ? OBJECTS.length : 1)];
  }

  static void probe(String name, Probe probe) {
    long sum = 0;
    for (int n = 0; n < 600; n++) {
      Object result;
      try {
        result = probe.run(n, n >= 300);
      } catch (Throwable e) {
        result = e.getClass().getName();
      }
      sum = sum * 31 + Arrays.deepHashCode(new Object[] {result});
    }
    System.out.println(name + " " + sum);
  }

  public static void main(String[] args) {
    probe("overlapping copies", (n, isWild) -> {
      byte[] bytes = bytes(220);
      System.arraycopy(bytes, below(40, isWild), bytes, below(40, isWild), below(180, isWild));
      return bytes;
    });
    probe("copies of references", (n, isWild) -> {
      Object[] from = {"a", "b", object(isWild), "d"};
      String[] to = new String[4];
      try {
        System.arraycopy(isWild && n % 5 == 0 ? object(true) : from, 0, to, below(2, isWild), 3);
      } catch (ArrayStoreException e) {
        to[3] = "stopped";
      }
      return to;
    });
    probe("mismatch", (n, isWild) -> {
      byte[] a = bytes(1 + n % 70), b = a.clone();
      if (n % 3 > 0) b[RANDOM.nextInt(b.length)] = 0;
      double[] x = new double[1 + n % 9], y = x.clone();
      x[0] = Double.NaN;
      y[0] = Double.longBitsToDouble(0x7ff8000000000001L);
      y[y.length - 1] = isWild ? -0.0 : 0.0;
      return new int[] {Arrays.mismatch(a, below(1, isWild), a.length, b, 0, b.length), Arrays.mismatch(x, y)};
    });
    probe("strings", (n, isWild) -> {
      byte[] bytes = bytes(1 + n % 60);
      if (isWild) bytes[RANDOM.nextInt(bytes.length)] = (byte) 0xe9;
      String latin1 = new String(bytes, StandardCharsets.ISO_8859_1), utf8 = new String(bytes, StandardCharsets.UTF_8);
      int at = latin1.indexOf(below(64, isWild) + (n % 7 == 0 ? 256 : 0), below(20, isWild));
      return new Object[] {at, latin1.equals(utf8), utf8.charAt(below(1, isWild)), utf8.toUpperCase()};
    });
    probe("characters", (n, isWild) -> {
      char[] chars = new char[n % 50], back = new char[60];
      for (int i = 0; i < chars.length; i++) chars[i] = (char) (0xfe + RANDOM.nextInt(2));
      if (isWild && n % 3 == 0 && chars.length > 0) chars[RANDOM.nextInt(chars.length)] = 0x100;
      String text = new String(chars), part = "\u00fe\u00ff\u00ff\u00fe\u00fe\u00ff".substring(n % 6);
      text.getChars(0, text.length(), back, below(11, isWild));
      String wide = new StringBuilder("\u20ac").append(text).toString();
      return new Object[] {text, back, text.indexOf(part, below(9, isWild)), wide, wide.substring(1)};
    });
    probe("fills", (n, isWild) -> {
      byte[] bytes = new byte[40];
      char[] chars = new char[20];
      float[] floats = new float[n % 11];
      long[] longs = new long[6];
      boolean[] flags = new boolean[n % 35];
      Arrays.fill(bytes, below(4, isWild), 3 + below(38, isWild), (byte) -n);
      Arrays.fill(chars, below(4, isWild), 3 + below(18, isWild), (char) -n);
      Arrays.fill(floats, n / 3f);
      Arrays.fill(longs, 1, 1 + below(6, isWild), -n * 0x123456789L);
      Arrays.fill(isWild && n % 9 == 0 ? null : flags, true);
      return new Object[] {bytes, chars, floats, longs, flags};
    });
    probe("fused multiply-add", (n, isWild) -> {
      double[] odd = {0.0, -0.0, Double.MAX_VALUE, Double.MIN_VALUE, 1 / 0.0, Double.NaN, 0x1p-520, -0x1p-53, 1 + 0x1p-52};
      double a = RANDOM.nextGaussian(), b = isWild ? odd[RANDOM.nextInt(9)] : RANDOM.nextDouble();
      double c = n % 3 == 0 ? -a * b : isWild ? odd[RANDOM.nextInt(9)] : Math.scalb(a, RANDOM.nextInt(120) - 60);
      // Halfway between two results, but for the addend.
      double tie = Math.fma(1 + 0x1p-26, 1 + 0x1p-27, Math.scalb(a, -200));
      float small = Math.fma(1 + 0x1p-12f, 1 + 0x1p-12f, (float) Math.scalb(a, -90));
      return new Object[] {Math.fma(a, b, c), Math.fma(b, b, c), Math.fma((float) a, (float) b, (float) c), tie, small};
    });
    probe("big integers", (n, isWild) -> {
      BigInteger a = new BigInteger(40 + n, RANDOM), modulus = new BigInteger(200, RANDOM).setBit(0);
      return a.multiply(a).modPow(BigInteger.valueOf(n), modulus).toByteArray();
    });
    probe("long products", (n, isWild) -> {
      // Digits that are all ones give the largest carries.
      BigInteger ones = BigInteger.ONE.shiftLeft(32 * (1 + n % 37)).subtract(BigInteger.ONE);
      BigInteger a = isWild ? ones : new BigInteger(1 + n * 9 % 2500, RANDOM), b = new BigInteger(64 + n * 7 % 1500, RANDOM);
      BigInteger modulus = n % 3 == 0 ? ones : b.setBit(0);
      return new Object[] {a.multiply(b), ones.multiply(ones.shiftLeft(32)), a.modPow(BigInteger.valueOf(n % 9), modulus)};
    });
    probe("hashes", (n, isWild) -> {
      int[] ints = RANDOM.ints(n % 70).toArray();
      byte[] bytes = new byte[ints.length];
      short[] shorts = new short[ints.length];
      char[] chars = new char[ints.length];
      for (int i = 0; i < ints.length; i++) bytes[i] = (byte) (shorts[i] = (short) (chars[i] = (char) ints[i]));
      return new Object[] {ints, bytes, shorts, chars, new String(chars), ByteBuffer.wrap(bytes, n % 2, below(1, isWild))};
    });
    probe("checksums and clocks", (n, isWild) -> {
      long before = System.nanoTime();
      Checksum sum = n % 2 == 0 ? new CRC32() : new Adler32();
      sum.update(n);
      sum.update(bytes(40), below(9, isWild), below(32, isWild));
      return new Object[] {sum.getValue(), System.nanoTime() >= before, System.currentTimeMillis() > 1e12};
    });
    probe("matrices", (n, isWild) -> {
      long[][] longs = new long[below(4, isWild)][below(4, isWild)];
      String[][][] strings = new String[2][below(3, isWild)][];
      for (long[] row : longs) if (row.length > 0) row[0] += n;
      return new Object[] {longs, strings, strings[1].getClass().getName()};
    });
    probe("overlapping references", (n, isWild) -> {
      Object[] numbers = new Object[40];
      Arrays.setAll(numbers, i -> i);
      System.arraycopy(numbers, below(20, isWild), numbers, below(20, isWild), below(20, isWild));
      return numbers.clone();
    });
    probe("classes", (n, isWild) -> {
      Class<?> type = type(isWild);
      Object object = object(isWild);
      return new Object[] {
        type.isInstance(object), type.isArray(), type.isInterface(), type.isPrimitive(), "" + type.getSuperclass(),
        type.isAssignableFrom(type(isWild)), CharSequence.class.cast(object), object.getClass().getName()
      };
    });
    probe("reflected arrays", (n, isWild) -> {
      Object array = Array.newInstance(type(isWild), below(5, isWild));
      int[] ints = (int[]) Array.newInstance(int.class, below(5, isWild));
      return new Object[] {array.getClass().getName(), ints, Array.getLength(n % 4 == 0 && isWild ? object(true) : array)};
    });
    probe("reflected elements", (n, isWild) -> {
      Object array = isWild && n % 4 == 0 ? object(true) : n % 2 == 0 ? new CharSequence[2] : new Object[2];
      Array.set(array, below(2, isWild), isWild && n % 3 == 0 ? object(true) : "text" + n);
      Object element = Array.get(array, below(2, isWild));
      return element instanceof String || element instanceof Integer ? element : element == null;
    });
    probe("Base64", (n, isWild) -> {
      byte[] bytes = new byte[n % 131];
      RANDOM.nextBytes(bytes);
      Base64.Encoder[] encoders = {Base64.getEncoder(), Base64.getUrlEncoder(), Base64.getMimeEncoder()};
      Base64.Decoder[] decoders = {Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()};
      byte[] text = (n % 5 == 0 ? encoders[n % 3].withoutPadding() : encoders[n % 3]).encode(bytes);
      byte[] roomy = bytes(150);
      decoders[n % 3].decode(text, roomy);
      if (isWild && text.length > 0) text[RANDOM.nextInt(text.length)] = (byte) n;
      return new Object[] {text, roomy, decoders[n % 3].decode(text)};
    });
    probe("remainders", (n, isWild) -> {
      double[] edges = {0, -0.0, 1, -3, Double.MIN_VALUE, Double.MAX_VALUE, 1 / 0.0, 0 / 0.0};
      double[] results = new double[40];
      for (int i = 0; i < results.length; i += 4) {
        double b = Math.scalb(RANDOM.nextDouble() - 0.5, isWild ? RANDOM.nextInt(2100) - 1075 : RANDOM.nextInt(9));
        double multiple = b * (RANDOM.nextLong() >> 8 + RANDOM.nextInt(56));
        results[i] = multiple % b;
        results[i + 1] = Math.nextDown(multiple) % b;
        results[i + 2] = (float) multiple % (float) b;
        results[i + 3] = (n % 3 == 0 ? b : edges[RANDOM.nextInt(8)]) % (n % 3 == 1 ? b : edges[RANDOM.nextInt(8)]);
      }
      return results;
    });
    probe("indexes", (n, isWild) -> Objects.checkIndex(below(9, isWild), 9 - (isWild ? 10 * below(2, true) : 0)));
    probe("clones", (n, isWild) -> {
      CompiledIntrinsics original = (CompiledIntrinsics) CONSTRUCTOR.invokeExact();
      original.count = n;
      CompiledIntrinsics copy = (CompiledIntrinsics) original.clone();
      original.count++;
      return copy.count * 1000 + original.count;
    });
    probe("variable handles", (n, isWild) -> {
      CompiledIntrinsics holder = isWild && n % 9 == 0 ? null : new CompiledIntrinsics();
      int before = holder == null ? 0 : holder.count;
      boolean isSet = COUNT.compareAndSet(holder, n % 2, n);
      byte[] bytes = bytes(16);
      LONGS.set(bytes, below(8, isWild), (long) n << 20);
      Object[] strings = new String[2];
      ELEMENTS.setVolatile(strings, below(2, isWild), object(isWild));
      return new Object[] {before, isSet, holder.count, bytes[6], bytes, strings};
    });
    probe("method handles", (n, isWild) -> {
      CharSequence text = !isWild || n % 3 == 0 ? "text" : n % 3 == 1 ? new StringBuilder("builder") : null;
      return (int) GUARDED.invokeExact(text) * 100 + (int) LENGTH.invoke(object(isWild));
    });
    ByteBuffer direct = ByteBuffer.allocateDirect(32);
    probe("buffers", (n, isWild) -> {
      ByteBuffer buffer = n % 2 == 0 || !isWild ? direct : ByteBuffer.allocate(32);
      buffer.putLong(below(24, isWild), n * 0x0102030405060708L).putFloat(below(28, isWild), n);
      return new int[] {buffer.getInt(below(28, isWild)), buffer.getChar(n % 30), buffer.getShort(n % 30)};
    });
  }
}
