// test: {"flags": ["-Djava.lang.invoke.MethodHandle.COMPILE_THRESHOLD=-1"], "modes": ["default", "compiled"]}
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

/** The library interprets a lambda form that is too large to compile, and with that property all of them. */
public class InterpretedForms {
    static long mix(byte a, long b, float c, double d, String e) { return (long) (a + b + c + d + e.length()); }
    static void fail(String why) { throw new IllegalStateException(why); }

    public static void main(String[] args) throws Throwable {
        var lookup = MethodHandles.lookup();
        var mix = lookup.findStatic(InterpretedForms.class, "mix",
            methodType(long.class, byte.class, long.class, float.class, double.class, String.class));
        var bound = MethodHandles.insertArguments(mix, 0, (byte) -1, 1L << 40);
        long sum = 0;
        for (int i = 0; i < 300; i++) sum += (long) bound.invokeExact(2.5f, (double) i, "abc");
        System.out.println(sum);
        System.out.println(lookup.findVirtual(List.class, "size", methodType(int.class)).invoke(List.of(1, 2)));
        System.out.println(lookup.findVirtual(Number.class, "doubleValue", methodType(double.class)).invoke(7));
        System.out.println(lookup.findConstructor(StringBuilder.class, methodType(void.class, String.class)).invoke("new"));
        try {
            lookup.findStatic(InterpretedForms.class, "fail", methodType(void.class, String.class)).invoke("thrown");
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }
}
