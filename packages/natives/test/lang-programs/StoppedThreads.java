// test: {"maxJdk": 17, "modes": ["default"]}
import java.util.concurrent.locks.LockSupport;

/** Thread.stop, suspend and resume. */
public class StoppedThreads {
    static volatile long progress;

    interface Work { void run() throws Exception; }

    @SuppressWarnings({"removal", "deprecation"})
    public static void main(String[] args) throws Exception {
        var monitor = new Object();
        Work[] ways = {
            () -> { while (true) progress++; },
            () -> Thread.sleep(100_000),
            () -> { while (true) LockSupport.park(); },
            () -> { synchronized (monitor) { monitor.wait(); } },
        };
        for (Work work : ways) {
            var thread = new Thread(() -> { try { work.run(); } catch (Throwable e) { System.out.println(e); } });
            thread.start();
            Thread.sleep(100);
            thread.suspend();
            long seen = progress;
            Thread.sleep(20);
            System.out.println(progress == seen);
            thread.resume();
            thread.stop();
            thread.join();
        }
    }
}
