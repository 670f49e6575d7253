import java.util.Arrays;

/** System.arraycopy and clone, with the message of each failure. */
public class ArrayCopies {
    static class Plain { Object copy() throws CloneNotSupportedException { return clone(); } }

    static class Pair implements Cloneable {
        long number = 1L << 40;
        Object other = new int[] {7};
        Pair copy() throws CloneNotSupportedException { return (Pair) clone(); }
    }

    static void copy(Object source, int from, Object target, int to, int length) {
        try {
            System.arraycopy(source, from, target, to, length);
        } catch (RuntimeException e) {
            System.out.println(e);
        }
        if (target != null && target.getClass().isArray()) System.out.println("  " + Arrays.deepToString(new Object[] {target}));
    }

    public static void main(String[] args) throws Exception {
        copy(null, 0, new int[1], 0, 0);
        copy(new int[1], 0, null, 0, 0);
        copy("text", 0, new int[1], 0, 0);
        copy(new int[1], 0, "text", 0, 0);
        copy(new int[1], 0, new long[1], 0, 0);
        copy(new int[1], 0, new Object[1], 0, 0);
        copy(new String[1], 0, new char[0], 0, 0);
        int[][] ranges = {{-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {2, 0, 2}, {0, 3, 2}, {3, 4, 0}, {4, 0, 0},
            {1, 1, Integer.MAX_VALUE}, {1, 2, 2}};
        for (int[] range : ranges) {
            copy(new short[] {1, 2, 3}, range[0], new short[4], range[1], range[2]);
            copy(new String[] {"a", "b", "c"}, range[0], new Object[4], range[1], range[2]);
        }
        copy(new Object[] {"a", null, 3, "d"}, 0, new String[] {"w", "x", "y", "z"}, 0, 4);
        copy(new Integer[] {null, 2}, 0, new String[] {"x", "y"}, 0, 2);
        copy(new Object[] {new int[] {1}, new long[] {2}}, 0, new int[2][], 0, 2);
        double[] overlapping = {1, 2, 3, 4, 5};
        copy(overlapping, 0, overlapping, 1, 4);
        copy(overlapping, 2, overlapping, 0, 3);

        Pair pair = new Pair();
        Pair twin;
        synchronized (pair) {
            twin = pair.copy();
            System.out.println(Thread.holdsLock(twin) + " " + twin.number + " " + (twin.other == pair.other));
        }
        try {
            new Plain().copy();
        } catch (CloneNotSupportedException e) {
            System.out.println(e);
        }
    }
}
