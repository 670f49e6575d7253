import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;
import javax.management.*;
import jdk.jfr.*;
import jdk.jfr.consumer.*;

/** The diagnostic commands, and the limits that they set. It prints the same on HotSpot. */
public class Commands {
    static class Bulk extends Event { int n; String text; }

    static String jcmd(String operation, String... options) throws Exception {
        return (String) ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
            operation, new Object[] {options}, new String[] {String[].class.getName()});
    }

    /** Without what differs from run to run. */
    static void show(String output) {
        System.out.println(output.lines().findFirst().orElse("").replaceAll("\\d[\\d.]*( [kM]B)?", "N"));
    }

    /** About 20 kB each, in a string that is pooled. */
    static void bulk(int from, int to) {
        for (int n = from; n < to; n++) {
            Bulk event = new Bulk();
            event.n = n;
            event.text = n + "-".repeat(20_000);
            event.commit();
        }
    }

    static int traced(int n) {
        return n + 1;
    }

    static List<RecordedEvent> read(String file, String type) throws Exception {
        return RecordingFile.readAllEvents(Path.of(file)).stream().filter(e -> e.getEventType().getName().equals(type)).toList();
    }

    /** From JDK 25 on. */
    static void trace() throws Exception {
        try (Recording recording = new Recording()) {
            recording.enable("jdk.MethodTrace").with("filter", "Commands::traced").withStackTrace();
            recording.enable("jdk.MethodTiming").with("filter", "Commands::traced").with("period", "endChunk");
            recording.start();
            traced(traced(0));
            recording.stop();
            traced(0);
            recording.dump(Path.of("traced.jfr"));
        }
        for (RecordedEvent e : read("traced.jfr", "jdk.MethodTrace"))
            System.out.println(e.getString("method.name") + " from " + e.getStackTrace().getFrames().get(0).getMethod().getName());
        for (RecordedEvent e : read("traced.jfr", "jdk.MethodTiming"))
            System.out.println(e.getString("method.name") + " x" + e.getLong("invocations"));
    }

    public static void main(String[] args) throws Exception {
        System.out.println(jcmd("jfrConfigure", "repositorypath=elsewhere").contains("elsewhere"));
        show(jcmd("jfrStart", "name=mine", "settings=none", "maxsize=100m"));
        System.out.println(jcmd("jfrCheck", "name=mine").contains("name=mine maxsize=100.0MB (running)"));
        bulk(0, 10);
        show(jcmd("jfrDump", "name=mine", "filename=\"a dump.jfr\""));
        bulk(10, 20);
        show(jcmd("jfrStop", "name=mine", "filename=stopped.jfr"));
        for (String file : List.of("a dump.jfr", "stopped.jfr")) System.out.println(read(file, "Commands$Bulk").size());
        show(jcmd("jfrStop", "name=none"));
        show(jcmd("jfrStart", "duration=soon"));
        System.out.println(jcmd("help", "JFR.dump").contains("Syntax : JFR.dump [options]"));
        trace();
    }
}
