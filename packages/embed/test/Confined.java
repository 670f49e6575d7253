package demo;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.Callable;

/** What a program under a policy does. */
public class Confined {
    private static final List<Object> kept = new ArrayList<>();

    /** As the system class loader, this runs while the VM starts. */
    public static class Early extends ClassLoader {
        public Early(ClassLoader parent) {
            super(parent);
            System.setProperty("made", String.valueOf(new File(System.getProperty("target")).mkdir()));
        }
    }

    public static void copy(int size, int times) {
        byte[] bytes = new byte[size];
        for (int i = 0; i < times; i++) System.arraycopy(bytes, 0, bytes, 1, size - 1);
    }

    public static void bind(String path) throws IOException {
        ServerSocketChannel.open(java.net.StandardProtocolFamily.UNIX).bind(java.net.UnixDomainSocketAddress.of(path)).close();
    }

    /** Uses each kind of file operation in an empty folder, and says what came of it. */
    public static String[] tour(String folder) {
        Path root = Path.of(folder), a = root.resolve("a"), b = root.resolve("d/e/b"), link = root.resolve("d/link");
        List<Callable<Object>> steps = List.of(
            () -> Files.createDirectories(b.getParent()),
            () -> Files.createDirectories(root.getParent()) != null,
            () -> Files.readString(Files.writeString(a, "one")),
            () -> Files.createFile(a),
            () -> Files.readString(Files.createSymbolicLink(link, Path.of("../a"))),
            () -> link.toRealPath() + " " + link.toFile().getCanonicalPath() + " " + link.toRealPath(NOFOLLOW_LINKS),
            () -> Files.getAttribute(Files.createLink(root.resolve("hard"), a), "unix:nlink"),
            () -> Files.isSameFile(link, root.resolve("hard")),
            () -> Files.setLastModifiedTime(a, FileTime.fromMillis(1234567)),
            () -> Files.setPosixFilePermissions(a, PosixFilePermissions.fromString("rw-r-----")),
            () -> Files.setOwner(a, Files.getOwner(a)),
            () -> Files.readAttributes(Files.copy(a, b, COPY_ATTRIBUTES), "unix:mode,size,lastModifiedTime"),
            () -> Files.getAttribute(Files.setAttribute(a, "user:mark", new byte[] {7}), "user:mark") instanceof byte[],
            () -> Files.move(b, a),
            () -> Files.move(b, root.resolve("c"), ATOMIC_MOVE),
            () -> Files.deleteIfExists(root.resolve("d")),
            () -> Files.getFileStore(a).getUsableSpace() > 0 && a.toFile().getTotalSpace() > 0,
            () -> List.of(Files.isWritable(a), Files.isExecutable(a), a.toFile().setExecutable(true), a.toFile().canExecute()),
            () -> Files.size(Files.createTempFile(b.getParent(), "t", "")),
            () -> {
                try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(root.resolve("d"))) {
                    Files.move(root.resolve("d"), root.resolve("moved"));
                    stream.newByteChannel(Path.of("new"), Set.of(CREATE, WRITE)).close();
                    stream.move(Path.of("new"), stream, Path.of("newer"));
                    return new TreeSet<>(List.of(root.resolve("moved").toFile().list()));
                }
            },
            () -> {
                try (var channel = FileChannel.open(a, READ, WRITE); var lock = channel.lock()) {
                    var first = channel.map(FileChannel.MapMode.READ_WRITE, 0, 4);
                    var second = channel.map(FileChannel.MapMode.READ_WRITE, 4, 4);
                    first.put("ABCD".getBytes());
                    second.put("EFGH".getBytes());
                    second.force();
                    return Files.readString(a) + lock.isValid();
                }
            },
            () -> {
                try (var file = new RandomAccessFile(root.resolve("large").toFile(), "rw")) {
                    file.seek(3L << 30);
                    file.write(1);
                    Files.delete(root.resolve("large"));
                    file.seek(1L << 30);
                    return file.length() + " " + file.read();
                }
            },
            () -> {
                try (var watcher = root.getFileSystem().newWatchService()) {
                    root.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
                    Files.createDirectory(root.resolve("watched"));
                    return watcher.take().pollEvents().get(0).context();
                }
            },
            () -> {
                try (var zip = FileSystems.newFileSystem(root.resolve("z.zip"), Map.of("create", "true"))) {
                    Files.copy(a, zip.getPath("a"));
                }
                return Files.walk(root).filter(path -> !path.toString().contains("/e/t")).sorted().toList();
            });
        return steps.stream().map(step -> outcomeOf(step).replace(folder, "")).toArray(String[]::new);
    }

    /** Takes one thing after another until that fails, lets go of all, and says how many there were and why no more. */
    public static String hoard(String kind, String path) throws Exception {
        byte[] block = new byte[1 << 16];
        Callable<Object> take = switch (kind) {
            case "files" -> () -> new FileOutputStream(path);
            case "pipes" -> () -> { Pipe pipe = Pipe.open(); kept.add(pipe.sink()); return pipe.source(); };
            case "selectors" -> Selector::open;
            case "bytes" -> () -> Files.write(Path.of(path), block, CREATE, APPEND);
            case "deflaters" -> () -> { var deflater = new java.util.zip.Deflater(); return (AutoCloseable) deflater::end; };
            default -> () -> { new FileOutputStream(FileDescriptor.out).write(block); return 0; };
        };
        int count = 0;
        try {
            for (; count < 10_000; count++) kept.add(take.call());
            return "no limit";
        } catch (IOException | OutOfMemoryError e) {
            return count + " " + e.toString().replace(path, "");
        } finally {
            for (Object each : kept) if (each instanceof AutoCloseable closeable) closeable.close();
            kept.clear();
        }
    }

    private static String outcomeOf(Callable<Object> step) {
        try {
            return String.valueOf(step.call());
        } catch (Exception e) {
            return e.toString();
        }
    }
}
