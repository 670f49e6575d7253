// test: {"modes": ["compiled", "default"], "flags": ["-XX:CompileThreshold=30"]}
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.invoke.WrongMethodTypeException;

/** Warm calls of handles, constant and not, from sites whose types are not those of the methods that they reach. */
public class MismatchedHandles {
  static final VarHandle INT = field("i", int.class), LONG = field("j", long.class), FLOAT = field("f", float.class);
  static final VarHandle DOUBLE = field("d", double.class), OBJECT = field("o", Object.class);
  static final MethodHandle WIDE = MethodHandles.identity(long.class);
  static final MethodHandle NONE = MethodHandles.empty(MethodType.methodType(void.class));
  static final MethodHandle LOOP = MethodHandles.countedLoop(
      MethodHandles.constant(int.class, 2), null, MethodHandles.dropArguments(NONE, 0, int.class));

  int i;
  long j;
  float f;
  double d;
  Object o;

  static VarHandle field(String name, Class<?> type) {
    try {
      return MethodHandles.lookup().findVarHandle(MismatchedHandles.class, name, type);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  void dropConstant(int n) {
    INT.getAndAdd(this, n);
    LONG.getAndAdd(this, 1L);
    FLOAT.getAndAdd(this, 0.5f);
    DOUBLE.compareAndExchange(this, d, d + n);
    OBJECT.getAndSet(this, (Object) new int[] {n});
  }

  /** One site in the library serves both calls of each pair, one of which has a result. */
  void drop(VarHandle ints, VarHandle longs, VarHandle floats, VarHandle doubles, VarHandle objects, int n) {
    ints.set(this, i + 1);
    ints.getAndBitwiseXor(this, n);
    longs.set(this, j + 1);
    longs.getAndAdd(this, 3L);
    floats.set(this, f + 1);
    floats.getAndAdd(this, 2f);
    doubles.set(this, d + 1);
    doubles.getAndAdd(this, 4d);
    objects.set(this, (Object) "text");
    objects.getAndSet(this, (Object) new int[] {n});
    objects.get(this);
  }

  long convert(int n) {
    LONG.getAndAdd(this, n);
    DOUBLE.getAndAdd(this, 1f);
    INT.getAndAdd(this, (Object) n);
    return (long) INT.get(this) + (long) (double) LONG.getAndAdd(this, 1L) + ((Object) FLOAT.get(this)).hashCode();
  }

  /** The library gives a clause with no finalizer one that returns the type of its variable, not that of the loop. */
  static MethodHandle loop(Class<?> variable, Class<?> result) {
    MethodHandle zero = MethodHandles.zero(variable), no = MethodHandles.constant(boolean.class, false);
    return MethodHandles.loop(
        new MethodHandle[] {zero, zero, no}, new MethodHandle[] {null, NONE, no, MethodHandles.zero(result)});
  }

  static void loops(MethodHandle[] others) throws Throwable {
    LOOP.invokeExact();
    for (MethodHandle other : others) other.invoke();
  }

  int wrong(int n) throws Throwable {
    try {
      switch (n % 7) {
        case 0: return (int) LONG.get(this);
        case 1: INT.set(this, 1L); break;
        case 2: INT.getAndAdd(this); break;
        case 3: return (int) WIDE.invokeExact(n);
        case 4: WIDE.invokeExact(1L); break;
        case 5: return (int) NONE.invokeExact();
        default: return (int) NONE.invoke();
      }
    } catch (WrongMethodTypeException e) {
      return 1;
    }
    return 1000;
  }

  public static void main(String[] args) throws Throwable {
    MismatchedHandles m = new MismatchedHandles();
    MethodHandle[] loops = {LOOP, loop(double.class, void.class), loop(int.class, float.class), loop(int.class, long.class)};
    long sum = 0;
    for (int n = 0; n < 1500; n++) {
      loops(loops);
      m.dropConstant(n);
      m.drop(INT, LONG, FLOAT, DOUBLE, OBJECT, n);
      sum = sum * 31 + m.convert(n) + m.wrong(n) + ((int[]) m.o)[0];
    }
    System.out.println(sum + " " + m.i + " " + m.j + " " + m.f + " " + m.d);
  }
}
