// The programs that are compiled and run to learn which parts of the class library belong together.

const PLAIN = `
public class Plain {
    public static void main(String[] args) {
        System.out.println("Hello");
    }
}`;

const HELLO = `
package app;

public class Hello {
    public static void main(String[] args) {
        Runnable greet = () -> System.out.println("Hello, " + args.length);
        greet.run();
    }
}`;

/** The most common things come first. What is found by name, such as a provider, is in no list of packages. */
const COMMON = `
import java.io.*;
import java.nio.file.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.jar.*;
import java.util.stream.*;

public class Common {
    record Point(int x, double y) {}
    enum Suit { CLUBS, HEARTS }

    public static void main(String[] args) throws Exception {
        System.out.println(List.of(1, 2).stream().sorted(Comparator.comparing(n -> -n)).map(n -> "" + n).toList());
        System.out.printf("%d %s %.2f%n", 1, new Point(1, 2), new Random().nextDouble());
        Files.write(Path.of("lines"), Files.readAllLines(Path.of("Hello.java")));
        switch (Suit.valueOf("CLUBS")) {
            case CLUBS -> System.out.printf("%s %,.2f %tc%n", new Point(1, 2), new Scanner("1").nextDouble(), new Date());
            default -> throw new AssertionError();
        }
        System.out.println(Stream.of("a", "b").collect(Collectors.groupingBy(String::length)));
        System.out.println(LocalDate.now() + " " + new java.math.BigDecimal("1.5").pow(2));
        if (args.length == 0) return;
        System.out.println(ZonedDateTime.now().format(DateTimeFormatter.ofLocalizedDateTime(FormatStyle.FULL)));
        System.out.println(java.text.NumberFormat.getCurrencyInstance().format(1) + UUID.randomUUID());
        System.out.println(CompletableFuture.supplyAsync(() -> java.util.random.RandomGenerator.getDefault()).get());
        java.security.MessageDigest.getInstance("SHA-256").digest();
        java.util.logging.Logger.getGlobal().info("logged");
        java.lang.management.ManagementFactory.getThreadMXBean().findDeadlockedThreads();
        java.lang.management.ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", "app.Hello");
        try (var jar = new JarOutputStream(new FileOutputStream("hello.jar"), manifest)) {
            jar.putNextEntry(new JarEntry("app/Hello.class"));
            jar.write(Files.readAllBytes(Path.of("app/Hello.class")));
        }
        Files.copy(Path.of("hello.jar"), Path.of("hé llo.jar"));
        try (var jar = FileSystems.newFileSystem(Path.of("hello.jar"))) {
            Files.readAllBytes(jar.getPath("app/Hello.class"));
        }
    }
}`;

export const SAMPLES = { 'Plain.java': PLAIN, 'Hello.java': HELLO, 'Common.java': COMMON };

/** The packages that are in the group `packages` whole. */
export const COMMON_PACKAGES = [
  ...['io', 'math', 'nio', 'nio/charset', 'nio/file', 'nio/file/attribute', 'text'],
  ...['lang', 'lang/annotation', 'lang/invoke', 'lang/ref', 'lang/reflect', 'lang/runtime'],
  ...['time', 'time/format', 'time/temporal', 'time/zone'],
  ...['util', 'util/function', 'util/random', 'util/regex', 'util/stream'],
  ...['util/concurrent', 'util/concurrent/atomic', 'util/concurrent/locks'],
]
  .map((name) => `java.base/java/${name}`)
  .concat(
    ['math', 'misc', 'reflect', 'util', 'vm'].map((name) => `java.base/jdk/internal/${name}`),
    ['code', 'comp', 'file', 'jvm', 'parser', 'tree', 'util'].map((name) => `jdk.compiler/com/sun/tools/javac/${name}`),
    ['java.base/sun/nio/fs', 'jdk.compiler/com/sun/source/tree'],
  );

/** The modules that are in the group `modules` whole. The last is the image's own table of packages. */
export const COMMON_MODULES = [
  ...['java.base', 'jdk.charsets', 'jdk.localedata', 'jdk.crypto.ec', 'jdk.random', 'jdk.unsupported', 'jdk.zipfs'],
  ...['java.logging', 'java.management', 'jdk.management', 'java.compiler', 'jdk.compiler', 'jdk.internal.opt'],
  'packages',
];

/** The files of the JDK's home that those modules read. */
export const COMMON_FILES = /^(conf\/|lib\/security\/|lib\/tzdb\.dat$|release$)/;
