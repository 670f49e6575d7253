// test: {"status": 1}
/** An uncaught exception ends the main thread. The VM outlives it, but not for a daemon, and then runs the hooks. */
public class ShutdownOrder {
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread daemon = new Thread(() -> { while (true) Thread.onSpinWait(); });
        daemon.setDaemon(true);
        daemon.start();

        Thread failing = new Thread(() -> { throw new IllegalStateException("first"); }, "failing");
        failing.setUncaughtExceptionHandler((thread, e) -> { throw new UnsupportedOperationException("second"); });
        failing.start();
        failing.join();

        new Thread(() -> {
            try {
                main.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.out.println("main is " + main.getState());
        }).start();
        throw new IllegalArgumentException("from main", new ArithmeticException("cause"));
    }
}
