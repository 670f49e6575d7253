import java.util.concurrent.locks.LockSupport;

/** One virtual thread stays parked until it is interrupted, while another leaves its carrier and comes back. */
public class Mounting {
    static void rest(long wide, int count) {
        String text = "held " + count;
        while (!Thread.currentThread().isInterrupted()) LockSupport.park(); // parks
        System.out.println(text + " " + wide);
    }

    static int walk(int result) {
        Thread.yield(); // yields
        LockSupport.parkNanos(1_000_000); // sleeps
        return result; // returns
    }

    public static void main(String[] args) throws InterruptedException {
        Thread parked = Thread.ofVirtual().name("parked").start(() -> rest(1L << 40, 1));
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread.ofVirtual().name("walker").start(() -> System.out.println(walk(0))).join();
        parked.join();
    }
}
