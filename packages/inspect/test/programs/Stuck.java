import java.util.concurrent.locks.ReentrantLock;

/** Threads in every state, a deadlock, and a main thread that never rests. */
public class Stuck {
    interface Work { void run() throws Exception; }

    static volatile long sink, rounds;

    static Thread start(String name, Thread.State state, Work work) {
        var thread = new Thread(() -> { try { work.run(); } catch (Exception e) { throw new AssertionError(e); } }, name);
        thread.setDaemon(true);
        thread.start();
        await(thread, state);
        return thread;
    }

    static void await(Thread thread, Thread.State state) { while (thread.getState() != state) Thread.yield(); }

    static synchronized void waitOn(Object object) throws Exception {
        synchronized (object) {
            synchronized (object) { object.wait(); }
        }
    }

    static long spin(long x) {
        for (long i = 0; i < 1_000_000; i++) x = x * 31 + i;
        return x;
    }

    public static void main(String[] args) throws Exception {
        Object monitor = new Object(), array = new int[0];
        var lock = new ReentrantLock();
        Thread left = start("my left", Thread.State.TIMED_WAITING, () -> {
            synchronized (monitor) {
                try { Thread.sleep(1_000_000); } catch (InterruptedException e) { lock.lock(); }
            }
        });
        start("my right", Thread.State.BLOCKED, () -> { lock.lock(); synchronized (monitor) { lock.unlock(); } });
        left.interrupt();
        await(left, Thread.State.WAITING);
        start("my bystander", Thread.State.BLOCKED, () -> { synchronized (monitor) { sink++; } });
        start("my waiter", Thread.State.WAITING, () -> waitOn(new Object()));
        start("my notified", Thread.State.WAITING, () -> { synchronized (array) { array.wait(); } });
        start("my sleeper é", Thread.State.TIMED_WAITING, () -> { synchronized (array) { array.notify(); Thread.sleep(1_000_000); } });
        // Another thread says so, or a dump could find this one still printing.
        new Thread(() -> {
            while (rounds < 20) Thread.yield();
            System.out.println("ready");
        }).start();
        for (; ; rounds++) sink = spin(sink);
    }
}
