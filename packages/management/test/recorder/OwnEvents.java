import java.lang.annotation.*;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;
import jdk.jfr.*;
import jdk.jfr.consumer.*;
import jdk.management.jfr.FlightRecorderMXBean;

/** A program's own events, through each way of recording and reading them. It prints the same on HotSpot. */
public class OwnEvents {
    @MetadataDefinition @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE)
    @interface Team { String value(); }

    @Name("test.Everything") @Label("Every type") @Team("blue")
    static class Everything extends Event {
        boolean z; byte b; char c; short s; int i; long j; float f; double d;
        String text; Class<?> type; Thread thread;
    }

    static class Count extends Event { int n; }
    static class Child extends Count { String name; }
    static class Late extends Event { String text; }
    @Threshold("1 h") static class Quick extends Event {}
    @Registered(false) static class Unregistered extends Event {}
    @StackTrace(false) @Period("endChunk") static class Tick extends Event {}

    public static class Least extends SettingControl {
        int least;
        public String combine(Set<String> values) { return values.iterator().next(); }
        public void setValue(String value) { least = Integer.parseInt(value); }
        public String getValue() { return "" + least; }
    }

    static class Filtered extends Event {
        int n;
        @SettingDefinition boolean least(Least setting) { return n >= setting.least; }
    }

    static void count(int n) {
        Count event = new Count();
        event.n = n;
        event.commit();
    }

    static void late(String text) {
        Late event = new Late();
        event.text = text;
        event.commit();
    }

    static List<RecordedEvent> read(Recording recording) throws Exception {
        Path file = Files.createTempFile(Path.of(""), "é ", ".jfr");
        recording.dump(file);
        return RecordingFile.readAllEvents(file);
    }

    static List<RecordedEvent> named(List<RecordedEvent> events, String suffix) {
        return events.stream().filter(e -> e.getEventType().getName().endsWith(suffix))
            .sorted(Comparator.comparing(RecordedEvent::getStartTime)).toList();
    }

    static void kinds() throws Exception {
        // It is compiled, with nothing to do, before there is a recorder.
        for (int i = 0; i < 300_000; i++) count(-1);
        System.out.println("off: " + new Count().isEnabled() + ", " + FlightRecorder.isInitialized());
        FlightRecorder.addPeriodicEvent(Tick.class, () -> new Tick().commit());
        try (Recording recording = new Recording()) {
            recording.enable(Filtered.class).with("least", "2");
            recording.start();
            for (int i = 0; i < 20_000; i++) count(i);
            Everything all = new Everything();
            all.begin();
            all.z = true; all.b = -1; all.c = '\uffff'; all.s = Short.MIN_VALUE; all.i = -7; all.j = Long.MIN_VALUE;
            all.f = 1.5f; all.d = Math.PI; all.type = int[][].class; all.thread = Thread.currentThread();
            all.text = "\ud800 é€ ".repeat(100);
            all.commit();
            Child child = new Child();
            child.n = 4;
            child.name = "kid";
            child.commit();
            late("x".repeat(200_000));
            late(null);
            new Quick().commit();
            new Unregistered().commit();
            for (int i = 0; i < 4; i++) {
                Filtered event = new Filtered();
                event.n = i;
                event.commit();
            }
            Event made = EventFactory.create(List.of(new AnnotationElement(Name.class, "test.Made")),
                List.of(new ValueDescriptor(long.class, "size"))).newEvent();
            made.set(0, 42L);
            made.commit();
            recording.stop();
            count(-2);

            List<RecordedEvent> events = read(recording);
            System.out.println(named(events, "$Count").stream().mapToInt(e -> e.getInt("n")).summaryStatistics());
            RecordedEvent e = named(events, "Everything").get(0);
            for (String field : "z b s i j f d".split(" ")) System.out.println(field + " = " + e.getValue(field));
            System.out.println((int) e.getChar("c") + " " + e.getString("text").equals(all.text) + " " + e.getClass("type").getName());
            System.out.println(e.getThread("thread").getJavaName() + " in " + e.getThread().getThreadGroup().getParent().getName());
            System.out.println(e.getEventType().getLabel() + " " + e.getEventType().getAnnotation(Team.class).value());
            for (RecordedFrame frame : e.getStackTrace().getFrames()) {
                RecordedMethod method = frame.getMethod();
                System.out.println(method.getType().getName() + "." + method.getName() + method.getDescriptor() + ":"
                    + frame.getLineNumber() + " of " + method.getType().getClassLoader().getName());
            }
            System.out.println(named(events, "$Child").stream().map(c -> c.getInt("n") + c.getString("name")).toList());
            System.out.println(named(events, "$Late").stream().map(l -> String.valueOf(l.getString("text")).length()).sorted().toList());
            System.out.println(named(events, "$Filtered").stream().map(f -> f.getInt("n")).sorted().toList());
            System.out.println(named(events, "Made").get(0).getLong("size"));
            for (String name : List.of("$Quick", "$Unregistered", "$Tick")) System.out.println(name + " " + named(events, name).size());
        }
    }

    /** Threads go on writing pooled strings while chunks end under them. */
    static void rotation() throws Exception {
        try (Recording recording = new Recording()) {
            recording.start();
            List<Thread> threads = Stream.generate(() -> new Thread(() -> {
                for (int i = 0; i < 2000; i++) late("a text that is long enough for the pool " + i / 500);
            })).limit(3).toList();
            threads.forEach(Thread::start);
            for (int i = 0; i < 3; i++) try (Recording other = new Recording()) { other.start(); }
            for (Thread thread : threads) thread.join();
            recording.stop();
            Map<String, Long> counts = named(read(recording), "$Late").stream().collect(Collectors.groupingBy(
                e -> e.getString("text") + (e.getThread() != null && e.getStackTrace() != null), TreeMap::new, Collectors.counting()));
            System.out.println("rotated: " + counts);
        }
    }

    static void inMemory() throws Exception {
        try (Recording recording = new Recording()) {
            recording.setToDisk(false);
            recording.start();
            late("first");
            System.out.println(named(read(recording), "$Late").stream().map(e -> e.getString("text")).toList());
        }
        try (Recording recording = new Recording()) {
            recording.setToDisk(false);
            recording.setDestination(Path.of("memory.jfr"));
            recording.start();
            late("second");
            recording.stop();
            System.out.println(named(RecordingFile.readAllEvents(Path.of("memory.jfr")), "$Late").stream().map(e -> e.getString("text")).toList());
        }
    }

    static void streams() throws Exception {
        BlockingQueue<String> seen = new LinkedBlockingQueue<>();
        try (RecordingStream stream = new RecordingStream()) {
            stream.onEvent(Late.class.getName(), e -> seen.add(e.getString("text")));
            stream.startAsync();
            late("streamed");
            System.out.println(seen.take());
        }
        try (EventStream stream = EventStream.openFile(Path.of("memory.jfr"))) {
            stream.onEvent(Late.class.getName(), e -> System.out.println("from a file: " + e.getString("text")));
            stream.start();
        }
    }

    static void bean() throws Exception {
        FlightRecorderMXBean bean = ManagementFactory.getPlatformMXBean(FlightRecorderMXBean.class);
        long id = bean.newRecording();
        bean.startRecording(id);
        late("by the bean");
        bean.stopRecording(id);
        bean.copyTo(id, "bean.jfr");
        bean.closeRecording(id);
        System.out.println(named(RecordingFile.readAllEvents(Path.of("bean.jfr")), "$Late").get(0).getString("text"));
    }

    public static void main(String[] args) throws Exception {
        kinds();
        rotation();
        inMemory();
        streams();
        bean();
    }
}
