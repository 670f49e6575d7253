import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.function.*;

/** Reflection, proxies, method handles, and exceptions that the VM raises. */
public class Dynamic implements LongSupplier {
    public int total;
    final Method method;
    final Field field;
    final MethodHandle handle;
    final IntUnaryOperator proxy = (IntUnaryOperator) Proxy.newProxyInstance(
        getClass().getClassLoader(), new Class<?>[] {IntUnaryOperator.class}, (self, called, args) -> (int) args[0] + 1);

    public Dynamic() throws ReflectiveOperationException {
        method = Dynamic.class.getMethod("add", int.class);
        field = Dynamic.class.getField("total");
        handle = MethodHandles.lookup().unreflect(method).bindTo(this);
    }

    public int add(int amount) { return total += amount; }

    public long getAsLong() {
        total = 0;
        long sum = 0;
        Object[] things = {"text", 1, null};
        for (int i = 0; i < 400_000; i++) {
            try {
                sum += (int) method.invoke(this, i) + field.getInt(this) + (int) handle.invokeExact(i) + proxy.applyAsInt(i);
                if (i % 64 == 0) sum += ((String) things[i / 64 % 4]).length();
            } catch (RuntimeException e) {
                sum += e.getClass().getName().length();
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }
        return sum;
    }
}
