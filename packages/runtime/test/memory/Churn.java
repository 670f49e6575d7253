import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.util.function.IntUnaryOperator;

/** Makes and drops classes, and prints by how much the metaspace has grown at most, in MB, and how many were unloaded. */
public class Churn {
    public static class Small implements IntUnaryOperator {
        public int applyAsInt(int x) {
            return x * 31;
        }
    }

    /** Its compiled code makes calls that are not inlined. */
    public static class Hot implements IntUnaryOperator {
        static long fibonacci(int n, double scale) {
            return n < 2 ? (long) (n * scale) : fibonacci(n - 1, scale) + fibonacci(n - 2, scale);
        }

        public int applyAsInt(int x) {
            return x * (int) (fibonacci(20, 2.0) - 13_499);
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    interface Maker {
        Class<?> make() throws Exception;
    }

    static byte[] bytesOf(String name) throws Exception {
        try (InputStream in = Churn.class.getResourceAsStream("Churn$" + name + ".class")) {
            return in.readAllBytes();
        }
    }

    static void churn(String name, int count, boolean runs, Maker maker) throws Exception {
        var pool = ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getName().equals("Metaspace")).findAny().get();
        var classes = ManagementFactory.getClassLoadingMXBean();
        long start = pool.getUsage().getUsed(), peak = start, unloaded = classes.getUnloadedClassCount();
        for (int i = 0; i < count; i++) {
            Class<?> type = maker.make();
            if (runs && ((IntUnaryOperator) type.getConstructor().newInstance()).applyAsInt(i) != i * 31) throw new AssertionError(i);
            if (i % 100 == 0) peak = Math.max(peak, pool.getUsage().getUsed());
        }
        System.out.println(name + " " + (peak - start >> 20) + " " + (classes.getUnloadedClassCount() - unloaded));
    }

    public static void main(String[] args) throws Exception {
        byte[] small = bytesOf("Small"), hot = bytesOf("Hot");
        churn("hot", 400, true, () -> new Loader().define(hot));
        churn("named", 5000, false, () -> new Loader().define(small));
        churn("hidden", 5000, false, () -> MethodHandles.lookup().defineHiddenClass(small, false).lookupClass());
        churn("empty", 10_000, false, () -> Class.forName("java.lang.String", false, new Loader()));
    }
}
