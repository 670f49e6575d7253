import java.util.Arrays;
import java.util.function.LongSupplier;

/** `Repeat CLASS SECONDS`: calls a benchmark for that long, and prints its result and the median of the last third of the calls. */
public class Repeat {
    public static void main(String[] args) throws ReflectiveOperationException {
        LongSupplier benchmark = (LongSupplier) Class.forName(args[0]).getConstructor().newInstance();
        long end = System.nanoTime() + (long) (Double.parseDouble(args[1]) * 1e9);
        long result = benchmark.getAsLong();
        long[] times = new long[1 << 16];
        int count = 0;
        while (count < 3 || (System.nanoTime() < end && count < times.length)) {
            long start = System.nanoTime();
            if (benchmark.getAsLong() != result) throw new AssertionError("the result changed");
            times[count++] = System.nanoTime() - start;
        }
        int first = count - count / 3;
        Arrays.sort(times, first, count);
        System.out.println(result + " " + times[(first + count) / 2] / 1e6);
    }
}
