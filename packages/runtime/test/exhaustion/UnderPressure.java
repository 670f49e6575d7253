// test: {"flags": ["-Xmx24m", "-Xss256k"], "modes": ["default", "compiled", "interpreted"]}
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/** The heap and the stack run out in the VM's own work: in natives, in class loading, and in many threads at once. */
public class UnderPressure {
    static final class Link {
        final Link next;
        final Object value;

        Link(Link next, Object value) { this.next = next; this.value = value; }
    }

    static Link held;

    static void fill(String label, IntFunction<Object> make) {
        make.apply(0);
        try {
            while (true) held = new Link(held, new byte[100_000]);
        } catch (OutOfMemoryError e) {
            // That leaves about two megabytes for the work to fill, whatever the collector.
            for (int i = 0; i < 20; i++) held = held.next;
        }
        try {
            for (int i = 0; ; i++) held = new Link(held, make.apply(i));
        } catch (OutOfMemoryError e) {
            held = null;
            System.out.println(label + ": " + e.getClass().getName());
        }
    }

    static Object atDepth(int depth) {
        return depth == 0 ? new Throwable() : atDepth(depth - 1);
    }

    static class Late {
        static final List<String> NAMES = List.of("loaded", "at", "the", "edge");
    }

    /** Tries the work at each depth on the way back from an overflow, until there is room for it. */
    static void atTheEdge(Runnable work) {
        try {
            atTheEdge(work);
        } catch (StackOverflowError e) {
            work.run();
        }
    }

    public static void main(String[] args) throws Exception {
        fill("stack traces", i -> atDepth(500));
        fill("trace elements", i -> ((Throwable) atDepth(100)).getStackTrace());
        fill("interned strings", i -> Integer.toString(i).repeat(50).intern());
        fill("reflection", i -> String.class.getDeclaredMethods());
        fill("clones", i -> new long[1000].clone());
        fill("nested arrays", i -> new int[30][30][3]);
        fill("implicit exceptions", i -> {
            try {
                return new int[0][i];
            } catch (ArrayIndexOutOfBoundsException e) {
                return e;
            }
        });

        AtomicInteger failures = new AtomicInteger();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            threads.add(new Thread(() -> {
                try {
                    for (Link own = null; ; Thread.yield()) own = new Link(own, new byte[50_000]);
                } catch (OutOfMemoryError e) {
                    failures.incrementAndGet();
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        System.out.println("threads: " + failures);

        Object lock = new Object();
        atTheEdge(() -> { synchronized (lock) { lock.notifyAll(); held = new Link(null, lock.toString().intern()); } });
        atTheEdge(() -> held = new Link(null, Late.class.getDeclaredFields()));
        atTheEdge(() -> {
            try {
                held = new Link(null, (String) lock);
            } catch (ClassCastException e) {
                held = new Link(null, e);
            }
        });
        System.out.println(Thread.holdsLock(lock) + " " + held.value.getClass() + " " + Late.NAMES);
    }
}
