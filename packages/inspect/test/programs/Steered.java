/** What a debugger watches and changes. The tests stop at the lines that end in a comment. */
public class Steered {
    static final Object LOCK = new Object();
    static int calls;

    static class Base {
        int count = 7;
        String who() { return "base"; }
    }

    static class Box extends Base {
        static long made = 1L << 40;
        Object content;
        Box(Object content) { this.content = content; }
        @Override String who() { return "box of " + content; }
        static int fail() { throw new IllegalStateException("asked to"); }
    }

    static class Swapped {
        static int answer() { return 12345; }
    }

    public static class Transient {}

    public static void main(String[] args) throws Exception {
        Steered.class.getDeclaredMethod(args[0]).invoke(null);
    }

    static void objects() {
        Box box = new Box("tea");
        Box[] boxes = {box, null};
        short[] shorts = {1, -2, 3};
        System.gc(); // made
        System.out.println(box.count + " " + Box.made + " " + boxes[1].content + " " + shorts[2]); // moved
    }

    static int twice(int n) {
        return n * 2;
    }

    static void fields() {
        Box box = new Box(null);
        box.count += twice(3); // before
        Box.made = 5;
        calls++; // after
    }

    static int outer(int n) {
        synchronized (LOCK) {
            calls++;
            return inner(n + 1);
        }
    }

    static int inner(int n) {
        return n * 10; // inner
    }

    static void popping() {
        System.out.println(outer(1) + " " + calls);
    }

    static void swapping() {
        int before = Swapped.answer();
        System.out.println(before + " " + Swapped.answer()); // swap
    }

    static Thread start(ThreadGroup group, String name) {
        Thread thread = new Thread(group, () -> {
            synchronized (LOCK) {
                try { LOCK.wait(); } catch (Exception e) { System.out.println(name + " " + e + " " + Thread.holdsLock(LOCK)); }
            }
        }, name);
        thread.start();
        while (thread.getState() != Thread.State.WAITING) Thread.yield();
        return thread;
    }

    static void threads() throws Exception {
        ThreadGroup group = new ThreadGroup("workers");
        Thread first = start(group, "first"), second = start(group, "second");
        Exception problem = new IllegalStateException("stop");
        first.join(); // waiting
        second.join(); // one left
        calls++; // joined
    }

    static void unloading() throws Exception {
        var path = new java.net.URL[] {Steered.class.getProtectionDomain().getCodeSource().getLocation()};
        try (var loader = new java.net.URLClassLoader(path, null)) {
            Class.forName("Steered$Transient", true, loader);
        }
        for (int i = 0; i < 3; i++) System.gc();
    }
}
