/** Spins until a debugger tells it to stop. */
public class Small {
  static volatile boolean spins = true;
  static int shared;
  static String outcome;

  public static void main(String[] args) {
    spin();
  }

  static long scale(int n, double factor) {
    return (long) (n * factor) + 6;
  }

  static int mix(int sum, int n) {
    int unread = n * 3;
    return sum ^ n; // mix
  }

  static void spin() {
    long dead = 1234567890123L;
    System.out.println("spinning");
    int sum = 0;
    for (int n = 0; spins; n = (n + 1) & 0xffffff)
      sum = mix(sum, n); // spin
    System.out.println("stopped");
  }
}
