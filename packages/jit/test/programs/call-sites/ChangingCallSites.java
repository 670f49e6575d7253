// test: {"flags": ["-XX:CompileThreshold=30"]}
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.invoke.VolatileCallSite;

/** The target of a call site is a final field, yet compiled code must see it change. */
public class ChangingCallSites {
  static final CallSite MUTABLE = new MutableCallSite(constant(1));
  static final CallSite VOLATILE = new VolatileCallSite(constant(2));
  static final SwitchPoint POINT = new SwitchPoint();
  static final MethodHandle FIRST = MUTABLE.dynamicInvoker(), SECOND = VOLATILE.dynamicInvoker();
  static final MethodHandle GUARDED = POINT.guardWithTest(constant(3), constant(4));

  static MethodHandle constant(int value) {
    return MethodHandles.constant(int.class, value);
  }

  static int call() throws Throwable {
    return (int) FIRST.invokeExact() * 100 + (int) SECOND.invokeExact() * 10 + (int) GUARDED.invokeExact();
  }

  static boolean retarget(MethodHandle from, MethodHandle to) {
    MutableCallSite fresh = new MutableCallSite(from);
    fresh.setTarget(to);
    return fresh.getTarget() == to;
  }

  static void report() throws Throwable {
    long sum = 0;
    for (int i = 0; i < 3000; i++) sum += call() + (retarget(FIRST, SECOND) ? 0 : 1000);
    System.out.println(sum);
  }

  public static void main(String[] args) throws Throwable {
    report();
    MUTABLE.setTarget(constant(5));
    report();
    VOLATILE.setTarget(constant(6));
    report();
    SwitchPoint.invalidateAll(new SwitchPoint[] {POINT});
    report();
  }
}
