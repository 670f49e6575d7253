import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The program that Tour debugs. It finds lines by the names in their comments. */
public class Subject {
  interface Shape {
    static int sides() { return 4; }
    default String kind() { return "shape"; }
  }

  static class Base {
    protected int inherited = 7;
    String who() { return "base"; }
  }

  static final class Box<T extends Comparable<T>> extends Base implements Shape {
    static long made;
    T content;
    Box(T content) { this.content = content; made++; }
    @Override String who() { return "box of " + content; }
    int fail() { throw new IllegalStateException("asked to"); }
  }

  static class Late {
    static int value = 5; // clinit
  }

  static class Swapped {
    static int answer() {
      int result = 1; // swapped
      return result;
    }
    static void caller() {
      System.out.println(answer());
      System.out.println(answer()); // after swap
    }
  }

  static final Object LOCK = new Object();
  static final Object SIGNAL = new Object();
  static volatile boolean spins = true;
  static volatile int laps;
  static int counter;
  static String text = "héllo 日本 \uD83D\uDE00";

  public static void main(String[] args) throws Exception {
    values(true, (byte) -2, 'é', (short) -300, 1 << 30, -1L << 40, 1.5f, -0.25);
    steps();
    exceptions();
    watched();
    System.out.println(popped(1) + " " + counter + " " + forced() + " " + Thread.holdsLock(LOCK));
    Swapped.caller();
    threads();
    System.out.println("hot " + hot());
    unloading();
    throw new Error("the end"); // uncaught
  }

  static void values(boolean z, byte b, char c, short s, int i, long j, float f, double d) {
    Box<String> box = new Box<>("tea");
    int[] ints = {1, 2, 3};
    Object[] mixed = {"s", Thread.currentThread(), Subject.class, ints, null, Subject.class.getClassLoader()};
    List<String> names = new ArrayList<>(List.of("a", "b"));
    System.gc(); // values
    System.out.println(z + " " + b + " " + (int) c + " " + s + " " + i + " " + j + " " + f + " " + d); // moved
    System.out.println(box.content + " " + box.inherited + " " + ints[1] + " " + names + " " + mixed[4] + " " + counter);
  }

  static int twice(int n) {
    int doubled = n * 2;
    return doubled;
  }

  static int factorial(int n) {
    if (n == 0) return 1;
    return n * factorial(n - 1); // recursion
  }

  static void steps() {
    int total = twice(1); // steps
    for (int i = 0; i < 2; i++)
      total += twice(i);
    IntUnaryOperator plus = n -> {
      return n + 1;
    };
    total = plus.applyAsInt(total);
    List.of(1, 2).forEach(n -> {
      counter += n;
    });
    try {
      total /= counter - counter;
    } catch (ArithmeticException e) {
      total += new Late().value;
    }
    total += factorial(3);
    System.out.println(total); // stepped
  }

  static void thrower(int n) {
    if (n == 0) throw new IllegalArgumentException("zero");
    thrower(n - 1);
  }

  static void exceptions() {
    int[] none = {}; // exceptions
    try { thrower(2); } catch (IllegalArgumentException e) { counter++; }
    try { none[1] = 0; } catch (RuntimeException e) { counter++; }
    try {
      try { System.arraycopy(none, 0, none, 0, 5); } finally { counter++; }
    } catch (IndexOutOfBoundsException e) { counter++; }
    counter = 0; // caught
  }

  static void watched() {
    Box<Integer> one = new Box<>(1), other = new Box<>(2); // watched
    one.inherited += 3;
    other.inherited = twice(one.inherited);
    Box.made *= 1000;
    countDown(3);
    counter = 0; // unwatched
  }

  /** Its loop goes back to the first instruction. */
  static void countDown(int n) {
    while (n > 0) {
      try { thrower(--n); } catch (IllegalArgumentException e) { twice(n); }
    }
  }

  static int popped(int n) {
    synchronized (LOCK) {
      counter++;
      return inner(n + 1);
    }
  }

  static synchronized int inner(int n) {
    return n * 10; // pop
  }

  static long forced() {
    synchronized (LOCK) {
      return 1; // force
    }
  }

  static Thread start(ThreadGroup group, String name, Thread.State state, Runnable work) {
    Thread thread = new Thread(group, work, name);
    thread.start();
    while (thread.getState() != state) Thread.yield();
    return thread;
  }

  static void threads() throws InterruptedException {
    ThreadGroup group = new ThreadGroup("workers"); // threads
    Thread waiter = start(group, "waiter", Thread.State.WAITING, () -> {
      synchronized (SIGNAL) {
        try { SIGNAL.wait(); } catch (InterruptedException e) { System.out.println("interrupted"); }
      }
    });
    Thread sleeper = start(group, "sleeper", Thread.State.TIMED_WAITING, () -> {
      try { Thread.sleep(1_000_000); } catch (Exception e) { counter = e instanceof IllegalStateException ? 1 : 2; }
    });
    Thread blocked;
    synchronized (LOCK) {
      blocked = start(group, "blocked", Thread.State.BLOCKED, () -> { synchronized (LOCK) { laps = 0; } });
      laps = 0; // all blocked
      waiter.join();
      sleeper.join();
    }
    blocked.join();
    System.out.println("stopped " + counter); // joined
  }

  static int mix(int sum, int n) {
    int unread = n * 3;
    Box<String> local = new Box<>("never escapes");
    if (n < 0) throw new UnsupportedOperationException();
    return sum ^ n; // mix
  }

  static boolean hot() {
    long dead = 1234567890123L; // hot
    String label = "kept";
    int sum = 0;
    for (int n = 0; spins; n = (n + 1) & 0xffffff) {
      sum = mix(sum, n);
      if ((n & 0x1ffff) == 0) laps++;
    }
    int caught = 0; // cooled
    for (int n = 0; n < 80_000; n++) {
      try { mix(0, n % 20_000 == 19_999 ? -1 : n); } catch (UnsupportedOperationException e) { caught++; }
    }
    return caught == 4;
  }

  public static class Transient {}

  static void unloading() throws Exception {
    var path = Subject.class.getProtectionDomain().getCodeSource().getLocation(); // unloading
    try (var loader = new java.net.URLClassLoader(new java.net.URL[] {path}, null)) {
      Class.forName("Subject$Transient", true, loader);
    }
    for (int i = 0; i < 3; i++) System.gc();
  }
}
