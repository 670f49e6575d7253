// test: {"flags": ["-XX:CompileThreshold=30", "-Xmx48m"]}
import java.util.ArrayList;
import java.util.List;

/** Compiled frames that hold monitors and objects which were never allocated meet each reason to unwind. */
public class CompiledFrames {
  static class Pair {
    long first;
    Object second;

    Pair(long first, Object second) {
      this.first = first;
      this.second = second;
    }
  }

  static class Shape {
    int sides() {
      return 1;
    }
  }

  static class Square extends Shape {
    @Override
    int sides() {
      return 4;
    }
  }

  static class Slow {
    static final int BEFORE;
    static int value;

    static {
      int sum = 0;
      for (int i = 0; i < 500; i++) sum += readSlow();
      BEFORE = sum + 3;
      value = 4;
    }
  }

  static class Broken {
    static int value = 1;

    static {
      for (int i = 0; i < 500; i++) readBroken();
      if (value > 0) throw new IllegalStateException();
    }
  }

  static final Object LOCK = new Object();
  static Shape shape = new Shape();
  static int entered, left;
  static long total;

  static int readSlow() {
    return Slow.BEFORE + Slow.value + 1;
  }

  static int readBroken() {
    return Broken.value;
  }

  static synchronized void count(int n) {
    total += n;
    if (n % 97 == 0) Thread.yield();
  }

  static void contend() {
    for (int i = 0; i < 3000; i++) {
      Pair pair = new Pair(i, new Pair(1, null));
      synchronized (LOCK) {
        count(i);
      }
      count((int) (pair.first + ((Pair) pair.second).first));
    }
  }

  static int descend(int depth) {
    Pair pair = new Pair(depth, LOCK);
    entered++;
    try {
      synchronized (pair.second) {
        if (depth == 0) throw new IllegalStateException();
        return descend(depth - 1) + 1;
      }
    } finally {
      if (pair.first == depth) left++;
    }
  }

  static long fill(List<Object> list, int count) {
    Pair pair = new Pair(7, "kept");
    try {
      for (int i = 0; i < count; i++) list.add(new long[1000]);
    } catch (OutOfMemoryError e) {
      list.clear();
      pair.first += 10;
    }
    return pair.first + ((String) pair.second).length();
  }

  static void replaceShape(int i) throws ReflectiveOperationException {
    if (i == 4000) shape = (Shape) Class.forName("CompiledFrames$Square").getDeclaredConstructor().newInstance();
  }

  static long countSides() throws ReflectiveOperationException {
    Pair pair = new Pair(0, null);
    for (int i = 0; i < 5000; i++) {
      replaceShape(i);
      pair.first += shape.sides();
    }
    return pair.first;
  }

  public static void main(String[] args) throws Exception {
    System.out.println(readSlow() + " " + countSides());
    for (int i = 0; i < 2; i++) {
      try {
        System.out.println(readBroken());
      } catch (LinkageError e) {
        System.out.println(e.getClass().getName());
      }
    }

    Thread[] threads = {new Thread(CompiledFrames::contend), new Thread(CompiledFrames::contend)};
    for (Thread thread : threads) thread.start();
    for (Thread thread : threads) thread.join();
    System.out.println(total);

    for (int i = 0; i <= 100; i++) {
      try {
        descend(i < 100 ? 5 : -1);
      } catch (IllegalStateException | StackOverflowError e) {
        if (i >= 99) System.out.println(e.getClass().getName() + " " + (entered - left) + " " + Thread.holdsLock(LOCK));
      }
    }

    long sum = 0;
    for (int i = 0; i <= 100; i++) sum += fill(new ArrayList<>(), i < 100 ? 3 : Integer.MAX_VALUE);
    System.out.println(sum);
  }
}
