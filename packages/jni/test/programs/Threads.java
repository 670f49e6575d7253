import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** Native code that starts threads and waits, and libraries that come and go. */
public class Threads {
    static volatile boolean isSet;
    static Object garbage;
    static volatile int callsAtUnload;

    static native void onNativeThread(Runnable action, ThreadGroup group, boolean isDaemon);
    static native int tryToDetach();
    static native void await();
    static native void awaitIndirectly();
    static native void increment(int[] array);
    static native void post();
    static native int countOwn();
    static native void spinUntilSet();

    public static class Plugin {
        static { System.loadLibrary("unloaded"); count(); count(); }
        static native void count();
    }

    static void describe() {
        Thread thread = Thread.currentThread();
        System.out.println(List.of(thread.getName(), thread.getThreadGroup().getName(), thread.isDaemon(), countOwn(), tryToDetach()));
    }

    static void loadPlugin() throws Exception {
        URL[] path = {Threads.class.getProtectionDomain().getCodeSource().getLocation()};
        Class.forName("Threads$Plugin", true, new URLClassLoader(path, null));
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("threads");
        ThreadGroup group = new ThreadGroup("natives") {
            @Override public void uncaughtException(Thread thread, Throwable e) { System.out.println("uncaught " + e); }
        };
        describe();
        onNativeThread(Threads::describe, group, false);
        onNativeThread(Threads::describe, group, true);
        onNativeThread(() -> { throw new IllegalStateException("pending at detach"); }, group, false);
        describe();
        synchronized (group) { System.out.println("detaching has released the monitor: " + group.activeCount()); }

        System.loadLibrary("waiting");
        post();
        awaitIndirectly();
        ExecutorService pool = Executors.newCachedThreadPool(task -> new Thread(null, task, "worker"));
        List<Future<?>> waiting = new ArrayList<>();
        for (int i = 0; i < 20; i++) waiting.add(pool.submit(Threads::await));
        waiting.add(pool.submit(Threads::awaitIndirectly));
        waiting.add(pool.submit(Threads::spinUntilSet));
        // One of these nearly always holds an array, and the collector must get its turn all the same.
        for (int i = 0; i < 3; i++) {
            waiting.add(pool.submit(() -> {
                int[] array = {0};
                for (int count = 1; !isSet; count++) {
                    increment(array);
                    if (array[0] != count) throw new AssertionError("a write was lost");
                }
            }));
        }
        Thread.sleep(50);
        for (int i = 0; i < 100; i++) garbage = new byte[500_000];
        System.gc();
        System.out.println("done early: " + waiting.stream().anyMatch(Future::isDone));
        for (int i = 0; i < 21; i++) post();
        isSet = true;
        for (Future<?> future : waiting) future.get();
        pool.shutdown();

        loadPlugin();
        while (callsAtUnload == 0) { System.gc(); Thread.sleep(10); }
        System.out.println("unloaded after calls: " + callsAtUnload);
        Path text = Files.writeString(Path.of("text.so"), "no library").toAbsolutePath();
        for (Runnable load : List.<Runnable>of(() -> System.loadLibrary("refused"), () -> System.load(text.toString()))) {
            try { load.run(); } catch (UnsatisfiedLinkError e) { System.out.println(e.getMessage().replace(text.toString(), "TEXT")); }
        }

        Thread daemon = new Thread(Threads::await);
        daemon.setDaemon(true);
        daemon.start();
        Thread.sleep(10);
    }
}
