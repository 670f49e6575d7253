import java.io.*;
import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.*;
import jdk.jfr.*;
import jdk.jfr.consumer.*;

/** What the VM and the JDK record of a program. It prints the same on HotSpot, and leaves its recording in vm.jfr. */
public class VmEvents {
    static class Lock {}
    static class Signal {}
    static class Blocker {}
    static class Loaded {}
    static class Litter { long a, b, c; }

    static List<RecordedEvent> events;
    static Object kept;
    static volatile long sum;

    static void spin() {
        for (long end = System.nanoTime() + 100_000_000; System.nanoTime() < end; )
            for (int i = 0; i < 100_000; i++) sum += i * sum;
    }

    static void litter() {
        for (int i = 0; i < 3_000_000; i++) kept = new Litter();
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    static void block() throws Exception {
        Lock lock = new Lock();
        Signal signal = new Signal();
        Thread other = new Thread(() -> {
            synchronized (lock) {}
            synchronized (signal) {
                try { signal.wait(); } catch (InterruptedException e) {}
            }
        }, "other");
        synchronized (lock) {
            other.start();
            await(other, Thread.State.BLOCKED);
            Thread.sleep(5);
        }
        await(other, Thread.State.WAITING);
        synchronized (signal) { signal.notify(); }
        other.join();
        synchronized (lock) { lock.wait(3); }
        LockSupport.parkNanos(new Blocker(), 20_000_000);
        LockSupport.parkNanos(new Blocker(), 20_000_000);
    }

    static void fail(int[] none) {
        try { none[0]++; } catch (NullPointerException e) {}
        try { throw new AssertionError("so"); } catch (AssertionError e) {}
    }

    static boolean isOf(RecordedEvent e, String field, Class<?> type) {
        return e.getClass(field) != null && e.getClass(field).getName().equals(type.getName());
    }

    /** The first method of this class in its stack trace. */
    static String site(RecordedEvent e) {
        return e.getStackTrace() == null ? "" : e.getStackTrace().getFrames().stream().map(RecordedFrame::getMethod)
            .filter(m -> m.getType().getName().equals("VmEvents")).map(RecordedMethod::getName).findFirst().orElse("");
    }

    static String nameOf(RecordedThread thread) {
        return thread == null ? null : thread.getJavaName();
    }

    static void show(String name, Predicate<RecordedEvent> test, Function<RecordedEvent, Object> describe) {
        System.out.println(name + ": " + events.stream().filter(e -> e.getEventType().getName().equals("jdk." + name))
            .filter(test).map(describe).map(String::valueOf).distinct().sorted().toList());
    }

    public static void main(String[] args) throws Exception {
        try (Recording recording = new Recording(Configuration.getConfiguration("default"))) {
            for (String name : "JavaMonitorEnter JavaMonitorWait ThreadPark ThreadSleep ClassLoad Compilation FileWrite JavaExceptionThrow".split(" "))
                recording.enable("jdk." + name).withThreshold(Duration.ZERO).withStackTrace().with("throttle", "off");
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
            recording.enable("jdk.JavaThreadStatistics").with("period", "everyChunk");
            recording.enable("jdk.ObjectAllocationSample").with("throttle", "10000/s");
            recording.start();
            spin();
            litter();
            block();
            fail(null);
            kept = new Loaded();
            try (OutputStream out = new FileOutputStream("written.txt")) { out.write(new byte[77]); }
            System.gc();
            recording.stop();
            recording.dump(Path.of("vm.jfr"));
        }
        events = RecordingFile.readAllEvents(Path.of("vm.jfr"));
        show("ExecutionSample", e -> site(e).equals("spin"), e -> nameOf(e.getThread("sampledThread")) + " " + e.getString("state"));
        show("ObjectAllocationSample", e -> isOf(e, "objectClass", Litter.class), e -> site(e) + " " + (e.getLong("weight") > 0));
        show("JavaMonitorEnter", e -> isOf(e, "monitorClass", Lock.class),
            e -> nameOf(e.getThread()) + " after " + nameOf(e.getThread("previousOwner")) + " " + (e.getDuration().toMillis() >= 4));
        show("JavaMonitorWait", e -> isOf(e, "monitorClass", Lock.class) || isOf(e, "monitorClass", Signal.class),
            e -> nameOf(e.getThread()) + " by " + nameOf(e.getThread("notifier")) + " " + e.getLong("timeout") + " " + e.getBoolean("timedOut"));
        show("ThreadPark", e -> isOf(e, "parkedClass", Blocker.class), e -> site(e) + " " + e.getLong("timeout") + " " + e.getLong("until"));
        show("ThreadSleep", e -> site(e).equals("block"), e -> e.getDuration("time"));
        show("ThreadStart", e -> "other".equals(nameOf(e.getThread("thread"))), e -> site(e) + " of " + nameOf(e.getThread("parentThread")));
        show("ThreadEnd", e -> "other".equals(nameOf(e.getThread("thread"))), e -> nameOf(e.getThread()));
        show("JavaExceptionThrow", e -> site(e).equals("fail"), e -> e.getClass("thrownClass").getName());
        show("JavaErrorThrow", e -> site(e).equals("fail"), e -> e.getString("message"));
        show("ClassLoad", e -> isOf(e, "loadedClass", Loaded.class), e -> site(e) + " " + e.getString("definingClassLoader.name"));
        show("FileWrite", e -> "written.txt".equals(e.getString("path")), e -> site(e) + " " + e.getLong("bytesWritten"));
        show("Compilation", e -> e.getString("method.name").equals("litter"), e -> e.getBoolean("succeded") && e.getLong("codeSize") > 0);
        show("GarbageCollection", e -> e.getString("cause").equals("System.gc()"), e -> e.getString("name") + " " + !e.getDuration("sumOfPauses").isZero());
        show("GCHeapSummary", e -> e.getLong("heapUsed") <= e.getLong("heapSpace.committedSize"), e -> e.getString("when"));
        show("SystemGC", e -> true, VmEvents::site);
        show("GCConfiguration", e -> true, e -> e.getString("youngCollector") + " " + e.getString("oldCollector"));
        show("GCHeapConfiguration", e -> true, e -> e.getLong("maxSize"));
        show("JVMInformation", e -> true, e -> e.getString("jvmArguments").contains("-Dcolour=blue") && e.getLong("pid") == ProcessHandle.current().pid());
        show("InitialSystemProperty", e -> e.getString("key").equals("colour"), e -> e.getString("value"));
        show("BooleanFlag", e -> e.getString("name").equals("UseSerialGC"), e -> e.getBoolean("value") + " " + e.getString("origin"));
        show("JavaThreadStatistics", e -> true, e -> e.getLong("activeCount") > e.getLong("daemonCount"));
        show("ThreadDump", e -> true, e -> e.getString("result").contains("\"main\""));
    }
}
