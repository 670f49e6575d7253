// test: {"flags": ["-XX:CompileThreshold=30"]}
import java.util.stream.IntStream;

/** Monitors that compiled code does not enter still exclude other threads, wherever a thread is pre-empted. */
public class ElidedLocks {
  static final Object OUTER = new Object();
  static int inside, overlaps;
  static long total;

  static synchronized void add(int rounds) {
    if (inside++ != 0) overlaps++;
    for (int i = rounds; i > 1; i = i % 2 == 0 ? i / 2 : 3 * i + 1) total++;
    inside--;
  }

  static void work() {
    for (int i = 1; i < 12_000; i++) {
      if (i % 3 == 0) add(i);
      else synchronized (OUTER) {
        synchronized (new int[1]) {
          add(i);
          if (i == 11_000 && !Thread.holdsLock(OUTER)) throw new AssertionError();
        }
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    var threads = IntStream.range(0, 4).mapToObj(i -> new Thread(ElidedLocks::work)).toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) thread.join();
    System.out.println(total + " " + overlaps);
  }
}
