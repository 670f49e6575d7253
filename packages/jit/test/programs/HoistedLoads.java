// test: {"flags": ["-XX:CompileThreshold=30"]}
/** A load must not leave its loop ahead of the check that makes its address valid. */
public class HoistedLoads {
  static final int[] TABLE = new int[4];

  static class Number {
    int value = -8;
  }

  static class Link {
    Link next = this;
    int value = 1;
  }

  static Object slot;

  static int ofConstantArray(int index, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += TABLE[index];
    return sum;
  }

  static int ofNewArray(int index, int count) {
    int[] fresh = new int[count + 1];
    int sum = 0;
    for (int i = 0; i < count; i++) sum += fresh[index];
    return sum;
  }

  static int byLengthOfOther(int[] array, int[] other, int offset, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += array[other.length + offset];
    return sum;
  }

  static int follow(Object object, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) if (object instanceof Link) sum += ((Link) object).next.value;
    return sum;
  }

  /** The class of the object shows only once the store is forwarded to the load. */
  static int ofAnotherClass(int count) {
    slot = new Number();
    return follow(slot, count);
  }

  public static void main(String[] args) {
    int[] array = new int[8];
    long sum = 0;
    for (int round = 0; round < 4000; round++) {
      // A hoisted check fails if the loop does not run, and from then on the check stays in the loop.
      boolean isEmpty = round % 200 == 199;
      int index = isEmpty ? -(1 << 27) + round * 4099 : 1;
      int count = isEmpty ? 0 : 5;
      sum += ofConstantArray(index, count) + ofNewArray(index, count) + byLengthOfOther(array, TABLE, index, count);
      sum += follow(new Link(), 5) + ofAnotherClass(5);
    }
    System.out.println(sum);
  }
}
