import java.io.File;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Locale;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** Prints what the class library takes from its surroundings as it starts. */
public class Environment {
    static int depth;

    static void recurse() {
        depth++;
        recurse();
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            // What must differ from run to run, unless the run is deterministic.
            System.out.println(Math.random() + " " + ThreadLocalRandom.current().nextLong() + " " + System.nanoTime());
            return;
        }
        new TreeMap<>(System.getProperties()).forEach((name, value) -> System.out.println(name + "=" + value));
        System.out.println("file " + new File("x").getAbsolutePath() + " " + new File("x").getCanonicalPath());
        System.out.println("path " + Path.of("x").toAbsolutePath() + " " + Path.of(".").toRealPath());
        System.out.println("resource " + Environment.class.getResource("Environment.class"));
        System.out.println("locale " + Locale.getDefault() + " " + Charset.defaultCharset() + " é");
        System.out.println("zone " + java.util.TimeZone.getDefault().getID() + " " + System.getenv("GREETING"));
        System.out.println("modules " + ModuleLayer.boot().modules().size() + " " + Runtime.getRuntime().availableProcessors());
        System.out.println("loader " + (Thread.currentThread().getContextClassLoader() == Environment.class.getClassLoader()));
        System.out.println("filter " + java.io.ObjectInputFilter.Config.getSerialFilter());
        try {
            System.out.println("leaked " + Class.forName("WarmUp"));
        } catch (ClassNotFoundException e) {
            System.out.println("no warm-up class");
        }
        try {
            ByteBuffer.allocateDirect(Integer.MAX_VALUE);
        } catch (OutOfMemoryError e) {
            System.out.println("direct " + e.getMessage().replaceAll(".*limit", ""));
        }
        try {
            recurse();
        } catch (StackOverflowError e) {
            System.out.println("depth " + Integer.highestOneBit(depth));
        }
    }
}
