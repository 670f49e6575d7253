import java.util.Random;
import java.util.function.LongSupplier;

/** Random numbers and the functions of Math. The sum is rounded, since their last bits may differ. */
public class Functions implements LongSupplier {
    public long getAsLong() {
        Random random = new Random(7);
        double sum = 0;
        for (int i = 0; i < 200_000; i++) {
            double x = random.nextDouble() * 10;
            sum += Math.sin(x) * Math.cos(x) + Math.exp(-x) + Math.log(1 + x) + Math.pow(x, 1.5) + Math.atan2(x, 2);
            sum += Math.round(x) + x % 3 + Math.floorMod(i, 7) + Math.pow(x, 2);
        }
        return (long) (sum / 100);
    }
}
