import java.util.*;

/** Threads, timers, input and random numbers. */
public class Rounds {
    static Object kept;
    static volatile long ticks;
    static long sum;

    /** Its last thread outlives main. */
    public static void main(String[] args) throws Exception {
        Runnable ticking = () -> {
            while (true) {
                ticks = ticks * 31 + System.nanoTime();
                java.util.concurrent.locks.LockSupport.parkNanos(3_000_000);
            }
        };
        Thread ticker = new Thread(ticking);
        ticker.setDaemon(true);
        if (args.length == 0) ticker.start();
        else Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, ticking);
        new Thread(() -> {
            Scanner in = new Scanner(System.in);
            Random random = new Random();
            Object[] some = new Object[3000];
            for (int round = 0; round < 3; round++) {
                sum += in.nextInt();
                for (int i = 0; i < 40_000; i++) some[random.nextInt(some.length)] = new long[i % 5000 == 0 ? 20_000 : i % 30];
                long[] fresh = new long[200_000];
                for (int i = 0; i < fresh.length; i += 100) sum += fresh[i]++;
                kept = some;
                sum += some.hashCode() + ticks + random.nextLong(); // round
            }
        }).start();
    }
}
