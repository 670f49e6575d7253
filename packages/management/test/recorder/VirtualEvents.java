import java.nio.file.Path;
import java.time.Duration;
import java.util.*;
import jdk.jfr.*;
import jdk.jfr.consumer.*;

/** Events name the virtual thread, and have only its frames. It prints the same on HotSpot. */
public class VirtualEvents {
    static class Own extends Event { String text; }
    static class Lock {}

    /** A class's initializer pins its thread. */
    static class Pinning {
        static {
            try { Thread.sleep(5); } catch (InterruptedException e) {}
        }
    }

    /** By reflection, to compile on JDK 17. */
    static Thread start(String name, Runnable task) throws Exception {
        Thread thread = (Thread) Class.forName("java.lang.Thread$Builder").getMethod("unstarted", Runnable.class)
            .invoke(Thread.class.getMethod("ofVirtual").invoke(null), task);
        thread.setName(name);
        thread.start();
        return thread;
    }

    static void work() {
        for (int i = 0; i < 50; i++) {
            Own event = new Own();
            event.text = "the work of " + Thread.currentThread().getName() + ", at some length";
            event.commit();
            Thread.yield();
        }
    }

    static String who(RecordedEvent e) {
        boolean hasCarrier = e.getStackTrace().getFrames().stream().anyMatch(f -> f.getMethod().getType().getName().contains("ForkJoin"));
        return e.getThread().getJavaName() + " virtual=" + e.getBoolean("eventThread.virtual") + " carrier=" + hasCarrier;
    }

    public static void main(String[] args) throws Exception {
        try (Recording recording = new Recording()) {
            for (String name : List.of("JavaMonitorWait", "VirtualThreadPinned"))
                recording.enable("jdk." + name).withThreshold(Duration.ZERO).withStackTrace();
            recording.start();
            for (Thread thread : List.of(start("a", VirtualEvents::work), start("b", VirtualEvents::work))) thread.join();
            start("pinned", Pinning::new).join();
            Lock lock = new Lock();
            Thread waiter;
            synchronized (lock) {
                waiter = start("waiter", () -> {
                    synchronized (lock) {
                        try { lock.wait(); } catch (InterruptedException e) {}
                    }
                });
                VmEvents.await(waiter, Thread.State.BLOCKED);
            }
            VmEvents.await(waiter, Thread.State.WAITING);
            synchronized (lock) { lock.notify(); }
            waiter.join();
            recording.stop();
            recording.dump(Path.of("virtual.jfr"));
        }
        VmEvents.events = RecordingFile.readAllEvents(Path.of("virtual.jfr"));
        System.out.println(OwnEvents.named(VmEvents.events, "$Own").stream().map(e -> who(e) + " " + e.getString("text")).distinct().sorted().toList());
        VmEvents.show("JavaMonitorWait", e -> VmEvents.isOf(e, "monitorClass", Lock.class), e -> who(e) + " by " + VmEvents.nameOf(e.getThread("notifier")));
        VmEvents.show("VirtualThreadPinned", e -> e.getThread().getJavaName().equals("pinned"), VirtualEvents::who);
    }
}
