// test: {"modes": ["default", "interpreted"], "args": ["é ü 日本", ""], "flags": ["-Dmine=a=b"]}
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;

/** What the VM has set up by the time that main runs, in the ways that each release keeps it. */
public class BootedLibrary {
    private static class Hidden {}

    public static void main(String[] args) throws Exception {
        System.out.println(Arrays.toString(args));
        for (String name : ("mine java.home java.class.version java.vm.specification.version java.specification.version file.encoding native.encoding "
                + "sun.jnu.encoding stdout.encoding os.name os.arch user.name user.home user.language path.separator java.io.tmpdir sun.arch.data.model").split(" ")) {
            System.out.println(name + "=" + System.getProperty(name));
        }
        System.out.println(Path.of("").toAbsolutePath().toString().equals(System.getProperty("user.dir")));

        Thread main = Thread.currentThread();
        ThreadGroup group = main.getThreadGroup();
        System.out.println(List.of(main.getName(), main.getPriority(), main.isDaemon(), main.getState(), group.getName(), group.getParent().getName(), group.activeCount()));
        Thread daemon = new Thread(null, () -> System.out.println(Thread.currentThread().isDaemon() + " " + Thread.currentThread().getState()), "daemon", 1 << 18);
        daemon.setDaemon(true);
        daemon.start();
        daemon.join();
        System.out.println(daemon.getState());

        for (Class<?> type : List.of(Hidden.class, Hidden[].class, int.class, int[].class, Runnable.class)) {
            System.out.println(Arrays.asList(Modifier.toString(type.getModifiers()), type.isPrimitive(), type.getComponentType(), type.getSigners(), type.getProtectionDomain().getCodeSource() == null));
        }

        List<String> walked = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).walk(frames -> frames.map(f -> f.getDeclaringClass() + f.getDescriptor()).toList());
        System.out.println(walked);
        Path file = Files.writeString(Path.of("file"), "text");
        Files.setLastModifiedTime(file, FileTime.fromMillis(86_400_000));
        System.out.println(Files.readAttributes(file, BasicFileAttributes.class).lastModifiedTime());
        try (var folder = Files.newDirectoryStream(Path.of("."))) {
            System.out.println(folder instanceof SecureDirectoryStream);
        }
        try {
            new ProcessBuilder("./no such program").start();
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
    }
}
