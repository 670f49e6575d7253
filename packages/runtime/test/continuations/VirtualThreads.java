// test: {"minJdk": 21, "flags": ["-Djdk.virtualThreadScheduler.parallelism=2", "-Xmx64m"], "modes": ["default", "interpreted", "compiled", "stress"]}
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Virtual threads on the library's scheduler: their stacks, monitors and sockets. */
public class VirtualThreads {
    interface Work {
        void run() throws Exception;
    }

    /** From 24 on a thread leaves its carrier for a monitor, so more of them can wait than there are carriers. */
    static final int WAITERS = Runtime.version().feature() >= 24 ? 40 : 1;
    static final Object lock = new Object();
    static volatile boolean isReleased;
    static int turn;

    static void say(Object what) {
        System.out.println(what);
    }

    static Thread start(Work work) {
        return Thread.startVirtualThread(() -> {
            try {
                work.run();
            } catch (Exception e) {
                say(e.getClass() + " " + Thread.currentThread().isInterrupted());
            }
        });
    }

    static Thread await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    static List<String> names(StackTraceElement[] trace) {
        return Stream.of(trace).map(StackTraceElement::getMethodName).toList();
    }

    static void stacks() throws Exception {
        Thread parked = start(() -> {
            say(names(new Throwable().getStackTrace()));
            say(StackWalker.getInstance().walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList()));
            say(Thread.currentThread().toString().replaceAll("\\d+", "N"));
            // Reflection must not pin.
            while (!isReleased) LockSupport.class.getMethod("park").invoke(null);
        });
        while (!names(await(parked, Thread.State.WAITING).getStackTrace()).contains("invoke")) Thread.sleep(1);
        say(names(parked.getStackTrace()) + " " + parked.toString().replaceAll("\\d+", "N"));
        isReleased = true;
        LockSupport.unpark(parked);
        parked.join();

        CountDownLatch spinning = new CountDownLatch(1);
        Thread mounted = start(() -> {
            spinning.countDown();
            while (isReleased) {}
        });
        spinning.await();
        say(names(mounted.getStackTrace()).getLast() + " " + mounted.getState());
        say(Thread.getAllStackTraces().values().stream().flatMap(Stream::of).anyMatch(frame -> frame.getMethodName().startsWith("lambda$start")));
        isReleased = false;
        mounted.join();
    }

    static synchronized void count() {
        int seen = turn;
        Thread.yield();
        turn = seen + 1;
    }

    static void monitors() throws Exception {
        List<Thread> threads = new ArrayList<>();
        synchronized (lock) {
            for (int i = 0; i < WAITERS; i++) {
                int id = i;
                threads.add(await(start(() -> {
                    synchronized (lock) {
                        synchronized (lock) {
                            while (turn != WAITERS - id) lock.wait();
                        }
                        turn++;
                        lock.notifyAll();
                    }
                }), Thread.State.BLOCKED));
            }
            System.gc();
            say(names(threads.getFirst().getStackTrace()));
        }
        for (Thread thread : threads) await(thread, Thread.State.WAITING);
        say(names(threads.getFirst().getStackTrace()));
        synchronized (lock) {
            turn = 1;
            lock.notifyAll();
            say(await(threads.getFirst(), Thread.State.BLOCKED).getState());
        }
        for (Thread thread : threads) thread.join();

        threads.clear();
        for (int i = 0; i < 6; i++) {
            threads.add(start(() -> {
                for (int round = 0; round < 20; round++) count();
            }));
        }
        for (int round = 0; round < 20; round++) count();
        for (Thread thread : threads) thread.join();
        say(turn);

        Thread waiting = start(() -> {
            synchronized (lock) {
                lock.wait(1);
                say("timed out " + Thread.holdsLock(lock));
                isReleased = true;
                lock.wait(Long.MAX_VALUE);
            }
        });
        while (!isReleased) Thread.sleep(1);
        await(waiting, Thread.State.TIMED_WAITING).interrupt();
        waiting.join();
    }

    /** More readers than carriers, so they must wait in the library's pollers. */
    static void sockets() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            int[] received = new int[4];
            List<Thread> readers = new ArrayList<>();
            List<Socket> clients = new ArrayList<>();
            for (int i = 0; i < received.length; i++) {
                int id = i;
                clients.add(new Socket(server.getInetAddress(), server.getLocalPort()));
                Socket accepted = server.accept();
                readers.add(await(start(() -> {
                    try (accepted) {
                        received[id] = accepted.getInputStream().read();
                    }
                }), Thread.State.WAITING));
            }
            for (int i = received.length - 1; i >= 0; i--) {
                clients.get(i).getOutputStream().write(10 + i);
                readers.get(i).join();
                clients.get(i).close();
            }
            say(java.util.Arrays.toString(received));
        }
    }

    public static void main(String[] args) throws Exception {
        stacks();
        monitors();
        sockets();
    }
}
