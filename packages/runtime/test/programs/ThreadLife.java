import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Each state of a thread, and each way out of it. */
public class ThreadLife {
    interface Action { void run() throws Exception; }

    static final Object LOCK = new Object();
    static volatile boolean stop;
    static int count;

    static Thread startUntil(Thread.State state, String name, Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
                System.out.println(name + " returned, interrupted " + Thread.interrupted());
            } catch (Exception e) {
                System.out.println(name + ": " + e + ", interrupted " + Thread.interrupted());
            }
        }, name);
        thread.start();
        while (thread.getState() != state) Thread.yield();
        return thread;
    }

    static void interrupt(Thread.State state, String name, Action action) throws Exception {
        Thread thread = startUntil(state, name, action);
        StackTraceElement top = thread.getStackTrace()[0];
        System.out.println(top.getClassName() + "." + top.getMethodName() + " " + top.isNativeMethod());
        thread.interrupt();
        thread.join();
        System.out.println(thread.getState() + " " + thread.isAlive() + " " + thread.getStackTrace().length);
    }

    static void attempt(Action action) {
        try {
            action.run();
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        System.out.println(List.of(main.getName(), main.getPriority(), main.isDaemon(), main.getState(),
                main.getThreadGroup().getName(), main.getThreadGroup().getParent().getName(), Thread.activeCount(),
                main.getContextClassLoader().getName()));

        interrupt(Thread.State.TIMED_WAITING, "sleep", () -> Thread.sleep(Long.MAX_VALUE));
        interrupt(Thread.State.WAITING, "wait", () -> { synchronized (LOCK) { synchronized (LOCK) { LOCK.wait(); } } });
        interrupt(Thread.State.TIMED_WAITING, "timed wait", () -> { synchronized (LOCK) { LOCK.wait(Long.MAX_VALUE); } });
        interrupt(Thread.State.WAITING, "park", LockSupport::park);
        interrupt(Thread.State.TIMED_WAITING, "park until", () -> LockSupport.parkUntil(Long.MAX_VALUE));
        interrupt(Thread.State.WAITING, "latch", () -> new CountDownLatch(1).await());

        Thread blocked;
        synchronized (LOCK) {
            blocked = startUntil(Thread.State.BLOCKED, "enter", () -> { synchronized (LOCK) { count++; } });
            blocked.interrupt();
            Thread.sleep(5);
            System.out.println(blocked.getState() + " " + Thread.getAllStackTraces().get(blocked).length + " " + blocked.getStackTrace().length);
        }
        blocked.join();

        Thread waiter = startUntil(Thread.State.WAITING, "notified", () -> { synchronized (LOCK) { LOCK.wait(); } });
        synchronized (LOCK) {
            LOCK.notify();
            System.out.println(waiter.getState());
        }
        waiter.join();

        LockSupport.unpark(main);
        LockSupport.park();
        LockSupport.parkUntil(0);
        long start = System.nanoTime();
        Thread.sleep(20);
        synchronized (LOCK) { LOCK.wait(20); }
        System.out.println("waited long enough " + (System.nanoTime() - start >= 40_000_000));
        attempt(LOCK::wait);
        attempt(LOCK::notifyAll);
        attempt(() -> LOCK.wait(-1));
        attempt(() -> Thread.sleep(-1));
        attempt(waiter::start);
        attempt(() -> Thread.holdsLock(null));

        Thread spinner = new Thread(() -> { while (!stop) { } });
        spinner.start();
        Thread[] adders = new Thread[4];
        Arrays.setAll(adders, i -> new Thread(() -> {
            for (int n = 0; n < 5_000; n++) {
                synchronized (LOCK) {
                    int before = count;
                    if (n % 2_000 == 0) Thread.yield();
                    count = before + 1;
                }
            }
        }));
        for (Thread adder : adders) adder.start();
        for (Thread adder : adders) adder.join();
        stop = true;
        spinner.join();
        System.out.println(count);
    }
}
