import java.math.*;
import java.util.*;
import java.util.concurrent.*;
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
        if (args[0].equals("throwing")) throwing();
        else Watched.class.getDeclaredMethod(args[0]).invoke(null);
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

    static void fragments() {
        Object[] sparse = new Object[4000];
        for (int i = 0; i < 100_000; i++) sparse[i / 25] = new byte[48];
        kept = sparse;
        System.gc();
        for (int i = 0; i < 10_000; i++) dropped = new byte[48];
        long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        dropped = null; // fragmented
    }

    static <T extends Collection<Integer>> T fill(T collection) {
        for (int i = 0; i < 40; i++) collection.add(i * 37 % 41);
        collection.remove(37);
        return collection;
    }

    static <T extends Map<Integer, String>> T fill(T map) {
        for (int i = 0; i < 40; i++) map.put(i * 37 % 41 * (i % 2 == 0 ? 1 : 1024), "v" + i);
        map.remove(0);
        return map;
    }

    static void collections() {
        ArrayDeque<Integer> ring = fill(new ArrayDeque<>());
        for (int i = 0; i < 30; i++) ring.add(ring.poll());
        List<Integer> list = fill(new ArrayList<Integer>() {});
        Map<Integer, String> map = fill(new HashMap<>());
        Map<Thread.State, String> states = new EnumMap<>(Map.of(Thread.State.WAITING, "w"));
        states.put(Thread.State.NEW, null);
        Object[] all = {
            ring, list, list.subList(3, 30), fill(new LinkedList<>()), fill(new Stack<>()), fill(new PriorityQueue<>()),
            fill(new HashSet<>()), fill(new LinkedHashSet<>()), fill(new TreeSet<>()), fill(new CopyOnWriteArrayList<>()),
            fill(new ArrayBlockingQueue<>(50)), fill(new LinkedBlockingQueue<>()), fill(new LinkedBlockingDeque<>()),
            fill(new ConcurrentLinkedQueue<>()), fill(new ConcurrentLinkedDeque<>()), fill(new ConcurrentSkipListSet<>()),
            fill(ConcurrentHashMap.<Integer>newKeySet()), map, map.keySet(), map.values(), fill(new LinkedHashMap<>()),
            fill(new TreeMap<>()), fill(new TreeMap<>()).keySet(), fill(new Hashtable<>()), fill(new ConcurrentHashMap<>()),
            fill(new ConcurrentSkipListMap<>()), fill(new IdentityHashMap<>()), new WeakHashMap<>(map), states,
            EnumSet.of(Thread.State.NEW, Thread.State.BLOCKED), EnumSet.of(Character.UnicodeScript.UNKNOWN),
            List.of(), List.of(1), List.of(1, 2), List.copyOf(list), Arrays.asList(1, null), Map.of(1, "a"),
            Collections.unmodifiableList(list), Collections.synchronizedMap(map), Collections.emptyMap(),
            Collections.singletonList(1), new HashMap<>(), Set.of(1), Set.copyOf(list), Map.copyOf(map),
            new StringBuilder("é").append(1), new StringBuffer("€"), BigInteger.TWO.pow(100).negate(), BigInteger.ZERO,
            new BigDecimal("-0.050"), new BigDecimal("1.5E+30"), new BigDecimal("1E-9"), new BigDecimal("12345678901234567890.5")
        };
        String[] texts = new String[all.length];
        for (int i = 0; i < all.length; i++) texts[i] = all[i].toString();
        kept = null; // filled
    }

    static void twins() throws Exception {
        byte[] file = Watched.class.getResourceAsStream("Watched$Adder.class").readAllBytes();
        kept = new Class<?>[] {new Definer().define(file), new Definer().define(file)};
        dropped = null; // two loaders
    }

    static int swallow() {
        try {
            throw new IllegalStateException("swallowed");
        } finally {
            return 1;
        }
    }

    static void throwing() throws Exception {
        Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> {});
        swallow();
        try {
            try {
                throw new IllegalStateException("caught");
            } finally {
                kept = null; // in finally
            }
        } catch (IllegalStateException e) {
            dropped = e;
        }
        try (AutoCloseable resource = () -> {}) {
            synchronized (Watched.class) {
                try {
                    Integer.parseInt("uncaught");
                } finally {
                    for (int i = 0; i < 2; i++) kept = null;
                }
            }
        }
    }
}
