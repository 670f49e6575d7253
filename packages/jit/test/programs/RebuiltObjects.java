// test: {"flags": ["-XX:CompileThreshold=30"]}
/** Objects that compiled code has done away with come back intact when it deoptimizes. */
public class RebuiltObjects {
  static class Point {
    int x = 3, y = 4;
  }

  static class Counter {
    int count, total;
  }

  static class Holder {
    Object object;
  }

  static Object slot;

  static void count(Object object) {
    if (object instanceof Counter) {
      ((Counter) object).count = 7;
      ((Counter) object).total = 9;
    }
  }

  /** The stores of `count` are inlined but never run: a point has no such fields. */
  static int withStoresToAnotherClass(int round) {
    Point point = new Point();
    Holder holder = new Holder();
    holder.object = point;
    count(holder.object);
    if (round % 1000 == 999) slot = point;
    return point.x * 10 + point.y;
  }

  static double withArrays(int round) {
    long[] longs = {round, 1L << 40};
    float[] floats = new float[3];
    Object[] objects = {longs, floats, null};
    for (int i = 0; i < round % 5; i++) floats[1] += i / 4f;
    if (round % 2 == 0) longs[0]++;
    if (round % 1000 == 999) return java.util.Arrays.deepToString(objects).hashCode();
    return longs[0] + longs[1] + floats[1] + floats[2] + objects.length;
  }

  public static void main(String[] args) {
    long sum = 0;
    for (int round = 0; round < 4000; round++) {
      count(new Counter());
      count(args);
      sum = sum * 31 + withStoresToAnotherClass(round) + (long) (4 * withArrays(round));
    }
    System.out.println(sum);
  }
}
