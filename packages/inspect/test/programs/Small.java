/** What the tests of the debugger's API run. The argument chooses, and the outcome is left in a field. */
public class Small {
  static final Object LOCK = new Object();
  static final StringBuffer LOG = new StringBuffer();
  static int shared;
  static String outcome;

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "frames" -> outcome = String.valueOf(1000L + scale(6, 0.5));
      case "race" -> race();
      case "queue" -> queue();
      case "deep" -> { try { deep(0); } catch (StackOverflowError e) { outcome = "overflowed"; } }
    }
  }

  static long scale(int n, double factor) {
    String label = "scaled";
    try {
      return (long) (n * factor) + label.length(); // scale
    } catch (RuntimeException e) {
      return -1;
    }
  }

  static int bump(int n) {
    if (n % 16 == 0) throw new IllegalStateException();
    return n + 1; // bump
  }

  static void race() throws InterruptedException {
    Thread[] threads = new Thread[3];
    for (int t = 0; t < threads.length; t++) {
      int id = t;
      threads[t] = new Thread(() -> {
        for (int i = 0; i < 300; i++) {
          try {
            shared = bump(shared);
            if (i % 70 == id) Thread.sleep(1);
            if (i % 45 == id) Thread.yield();
          } catch (IllegalStateException | InterruptedException e) {
            shared++;
          }
          synchronized (LOCK) { LOG.append(id); }
        }
      });
      threads[t].start();
    }
    for (Thread thread : threads) thread.join();
    outcome = LOG + " " + shared + " " + System.nanoTime() + " " + new Object().hashCode();
  }

  static Thread blocked(String name) {
    Thread thread = new Thread(() -> { synchronized (LOCK) { LOG.append(name); } }, name);
    thread.setDaemon(true);
    thread.start();
    while (thread.getState() != Thread.State.BLOCKED) Thread.yield();
    return thread;
  }

  static void queue() throws InterruptedException {
    Thread second;
    synchronized (LOCK) {
      blocked("first");
      second = blocked("second");
      shared++; // queued
    }
    second.join(); // released
    outcome = LOG.toString();
  }

  static int deep(int n) {
    return deep(n + 1) + 1;
  }
}
