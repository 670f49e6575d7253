// test: {"modes": ["default"]}
import java.lang.reflect.Method;
import java.util.List;
import java.util.Random;

/** StrictMath is exact to the bit. Up to JDK 17 these functions are native. */
public class StrictResults {
    public static void main(String[] args) throws Exception {
        double[] edges = {0, -0.0, 0.5, -1.5, 1, 2.5, 3, 1e-9, -3e-13, 710.4, Double.MIN_VALUE, 3 * Double.MIN_VALUE, Double.MIN_NORMAL,
            Double.MAX_VALUE, Double.MAX_VALUE / 3, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
        double[] inputs = java.util.Arrays.copyOf(edges, 80);
        Random random = new Random(1);
        for (int i = edges.length; i < inputs.length; i++) inputs[i] = Math.scalb(random.nextDouble() - 0.5, random.nextInt(24) - 8);

        for (String name : List.of("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "log", "log10",
                "log1p", "expm1", "sqrt")) {
            Method function = StrictMath.class.getMethod(name, double.class);
            long hash = 0;
            for (double x : inputs) hash = hash * 31 + Double.doubleToLongBits((Double) function.invoke(null, x));
            System.out.println(name + " " + hash);
        }
        long remainders = 0;
        long angles = 0;
        for (double x : inputs) {
            for (double y : inputs) {
                remainders = remainders * 31 + Long.hashCode(Double.doubleToLongBits(StrictMath.IEEEremainder(x, y)));
                angles = angles * 31 + Long.hashCode(Double.doubleToLongBits(StrictMath.atan2(x, y)));
            }
        }
        System.out.println(remainders + " " + angles);
    }
}
