import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.*;
import java.util.concurrent.*;

/** File calls that end only if another thread runs meanwhile. */
public class Waiting {
    /** Takes a write lease, as a file server does, and keeps it until its input ends. */
    static final String LEASE = "$SIG{IO} = sub { print qq(asked\\n) }; $| = 1; open F, '>', 'leased' or die;"
        + " fcntl F, 1024, 1 or die; print qq(held\\n); vec($in, 0, 1) = 1;"
        // A signal that comes just before a wait is handled only after it.
        + " 1 until 0 < select $_ = $in, undef, undef, 0.05";

    static <T> Future<T> start(Callable<T> work) {
        var task = new FutureTask<>(work);
        var thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    static void opens() throws Exception {
        new ProcessBuilder("mkfifo", "pipe").start().waitFor();
        for (String text : List.of("text", "")) {
            var reader = start(() -> new FileInputStream("pipe"));
            Thread.sleep(200);
            System.out.println("opened with no writer: " + reader.isDone());
            Files.writeString(Path.of("pipe"), text);
            try (var in = reader.get()) {
                System.out.println("read: " + new BufferedReader(new InputStreamReader(in)).readLine());
            }
        }
        var silent = start(() -> new FileOutputStream("pipe"));
        new FileInputStream("pipe").close();
        silent.get().close();

        Process holder = new ProcessBuilder("perl", "-e", LEASE).start();
        System.out.println(holder.inputReader().readLine());
        var leased = start(() -> Files.readAllBytes(Path.of("leased")));
        System.out.println(holder.inputReader().readLine() + ", opened: " + leased.isDone());
        holder.getOutputStream().close();
        System.out.println("length: " + leased.get().length);
    }

    static void server(String program) throws Exception {
        Path mount = Files.createDirectory(Path.of("far away")).toAbsolutePath();
        Path link = Files.createSymbolicLink(Path.of("link"), mount.getFileName());
        Process server = new ProcessBuilder(program, mount.toString()).start();
        System.out.println(server.inputReader().readLine());
        // The VM reads the table of mounts at least once a second.
        Thread.sleep(1100);
        start(() -> {
            for (;; Thread.sleep(1)) {
                server.getOutputStream().write(1);
                server.getOutputStream().flush();
            }
        });
        Path file = link.resolve("file");
        File old = file.toFile();
        System.out.println(List.of(old.length(), old.canRead(), old.getTotalSpace(), old.setReadOnly(), old.delete()));
        System.out.println(old.getCanonicalPath().equals(mount + "/file") + " " + mount.toFile().list().length);
        try (var in = new RandomAccessFile(old, "rw")) {
            System.out.println((char) in.read() + " " + in.length());
            in.write(1);
            in.setLength(2);
            in.getFD().sync();
        }
        try (var in = new FileInputStream(old)) {
            System.out.println(in.available());
        }
        try (var channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.lock().release();
            System.out.println(channel.write(ByteBuffer.allocate(3)) + " " + channel.truncate(1).size());
        }
        try (var entries = Files.list(mount.resolve("dir"))) {
            System.out.println(entries.count() + " " + Files.readSymbolicLink(mount.resolve("link")) + " " + Files.readString(file));
        }
        Files.setLastModifiedTime(file, FileTime.fromMillis(1500));
        Files.setAttribute(file, "user:note", new byte[2]);
        System.out.println(Files.readAttributes(file, "user:*"));
        Files.copy(file, Path.of("copy"));
        Files.move(file, mount.resolve("new"), StandardCopyOption.ATOMIC_MOVE);
        Files.createDirectory(mount.resolve("new folder"));
        Files.delete(mount.resolve("dir"));
        System.out.println(Files.readString(Path.of("copy")) + " " + Files.exists(mount.resolve("stuck")));
        System.out.println(server.inputReader().readLine());

        // More threads wait for the silent server than Node has, and neither local calls nor the end wait for them.
        for (int i = 0; i < 40; i++) start(old::exists);
        Thread.sleep(200);
        try (var out = new FileOutputStream("local")) {
            out.getFD().sync();
        }
        System.out.println("done");
        System.exit(3);
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) opens();
        else server(args[0]);
    }
}
