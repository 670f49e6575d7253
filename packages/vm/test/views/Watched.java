import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** The tests pause at the lines that end in a comment. */
public class Watched {
    static Object kept;
    static Object dropped;
    static float ratio = 0.1f;

    interface Shape {
        int area(int size);
    }

    static class Node implements Shape {
        long weight = 1L << 40;
        Node next;

        public int area(int size) {
            return size * size;
        }

        String name() {
            return "node";
        }
    }

    static class Leaf extends Node {
        char mark = '\n';

        @Override
        public int area(int size) {
            return size;
        }

        @Override
        String name() {
            return "leaf";
        }
    }

    static class Broken {
        static int value = Integer.parseInt("x");
    }

    static class Adder {
        static int add(int a, int b) {
            return a + b;
        }
    }

    static class Absent {}

    static class Definer extends ClassLoader {
        Definer() {
            super("definer", Watched.class.getClassLoader());
        }

        Class<?> define(byte[] file) {
            return defineClass("Watched$Adder", file, 0, file.length);
        }
    }

    public static void main(String[] args) throws Exception {
        Watched.class.getDeclaredMethod(args[0]).invoke(null);
    }

    static void frames() {
        boolean isOn = true;
        double big = 1e21;
        try {
            kept = 2L + deep(20, 'x');
        } catch (ArithmeticException e) {
            kept = e;
        }
    }

    static int deep(int n, char letter) {
        if (n > 0) return deep(n - 1, letter);
        return letter; // deepest
    }

    static void objects() {
        Node ring = new Leaf(); // before new
        ring.next = new Node();
        ring.next.next = ring;
        Object[] all = {ring, "text", 7, new int[40], Thread.State.NEW};
        kept = ring.name() + ((Shape) ring).area(2);
        dropped = null; // after calls
    }

    static void loading() throws Exception {
        byte[] file = Watched.class.getResourceAsStream("Watched$Adder.class").readAllBytes();
        for (int i = 1; i < file.length; i++) if (file[i - 1] == 0x1b && file[i] == 0x60) file[i] = 0x62;
        Definer definer = new Definer();
        kept = definer.define(file);
        file[7] = 99;
        attempt(() -> Class.forName("Watched$Adder", true, definer));
        attempt(() -> new Definer().define(file));
        attempt(() -> Broken.value);
        attempt(() -> new Absent());
        attempt(() -> new Leaf());
    }

    static void attempt(java.util.concurrent.Callable<?> action) throws Exception {
        try {
            action.call();
        } catch (LinkageError expected) {
            dropped = expected;
        }
    }

    static void deadlock() throws Exception {
        Object monitor = new Node();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(1);
        Thread second = new Thread(() -> {
            lock.lock();
            both.countDown();
            synchronized (monitor) {
                kept = null;
            }
        }, "second");
        synchronized (monitor) {
            second.start();
            both.await();
            lock.lock();
        }
    }

    static void garbage() {
        kept = new byte[1 << 20];
        Object[] small = new Object[1000];
        for (int i = 0; i < small.length; i++) small[i] = new byte[1008];
        dropped = small;
        small = null;
        dropped = null; // all live
        kept.hashCode(); // half dead
        for (int i = 0; i < 60_000; i++) dropped = new byte[1008];
    }

    static int total(Node node) {
        int total = 0;
        for (int size = 0; size < 100; size++) total += node.area(Math.abs(size));
        return total;
    }

    static void hot() {
        Node node = new Node();
        for (int i = 0; i < 20_000; i++) total(node);
        total(new Leaf());
    }
}
