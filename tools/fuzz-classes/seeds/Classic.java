import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;

/** Needs no constant newer than Java 5's, so that its mutants can claim any version. */
public class Classic {
    interface Shape extends Serializable, Cloneable {
        int SIDES = 4;
        String NAME = "shape";
        double area() throws Exception;
    }

    abstract static class Base implements Shape {
        static final long BIG = 1L << 40;
        static final float HALF = 0.5f;
        protected volatile int count;
        Base(int count) { this.count = count; }
        Base(boolean flag) { this(flag ? 1 : 0); }
        @Deprecated abstract <T extends Shape> List<T> parts(T first);
        synchronized native void poke(long address);
    }

    class Inner extends Base {
        Inner(Object seed) { super(seed == null ? new Object().hashCode() : new StringBuilder(seed != this_() ? "a" : "b").length()); }
        public double area() { return super.count * 2.5; }
        <T extends Shape> List<T> parts(T first) { List<T> all = new ArrayList<T>(); all.add(first); return all; }
    }

    static Object this_() { return new Object() { public String toString() { return super.toString(); } }; }

    enum Colour { RED, GREEN }

    @interface Marked { int value() default 1; }

    static class Guarded extends AbstractList<String> implements Cloneable {
        public String get(int index) { modCount++; removeRange(0, index); return null; }
        public int size() { return new Guarded().modCount; }
        Object copy(Guarded other, int[] numbers, List<String> list, ArrayList<String> array) throws Exception {
            return other.modCount > list.size() ? other.clone() : array.isEmpty() ? numbers.clone() : super.clone();
        }
    }

    static class Arithmetic {
        static long mix(int i, long l, float f, double d) {
            for (int k = 0; k < i; k += 300) { l ^= l << k; f = -f / k; d = d % f + l; }
            long copy = l = l >>> 3;
            return f < d || l > copy ? (long) d : (byte) i + (char) l + (short) f;
        }
        static int choose(int key) {
            switch (key) { case 1: return 5; case 2: key++; case 3: break; default: key = 100000; }
            switch (key) { case -7: return 1; case 90: return 2; case 4000: return 3; }
            return key;
        }
    }

    static class Arrays {
        long total;
        static double sum;
        Object fill(byte[] b, boolean[] z, char[] c, short[] s, long[] l, float[] f, double[] d) {
            b[0]++; z[0] = !z[1]; c[0] = (char) s[0]--; f[0] += 1;
            sum = d[0] = total = l[0]++ + total++;
            String[][] grid = new String[b.length][2];
            Object[] row = z[0] ? grid[0] : new Integer[1];
            row[0] = new int[3][];
            Serializable either = z[1] ? grid : b;
            return either instanceof Shape[] ? (Shape[]) either : row;
        }
    }

    static class Flow {
        static AbstractList<String> pick(boolean flag, Shape shape) {
            AbstractList<String> list = flag ? new ArrayList<String>() : new LinkedList<String>();
            try {
                synchronized (list) { if (shape.area() > 0) return list; }
            } catch (IllegalStateException | UnsupportedOperationException e) {
                throw new Error(flag ? e : null);
            } catch (Exception e) {
                list = null;
            } finally {
                while (flag) { long wide = shape.hashCode(); flag = wide == 0; }
            }
            return list;
        }
    }
}
