// test: {"flags": ["-XX:CompileThreshold=30"]}
/** A loop that waits for another thread lets it run, even if the loop would also end by its count. */
public class CountedWaiting {
  static volatile boolean isReady;
  static int work = 1;

  static boolean await(int limit) {
    for (int i = 0; i < limit; i++) {
      if (isReady) return true;
      work += i / (work | 1);
    }
    return false;
  }

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < 200; i++) await(10);
    Thread waiter = new Thread(() -> System.out.println(await(Integer.MAX_VALUE) ? "woken" : "gave up"));
    waiter.start();
    Thread.sleep(100);
    isReady = true;
    waiter.join();
  }
}
