// test: {"modes": ["default", "stress"]}
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.*;

/** java.nio.file, file channels, mapped files and the watch service. */
public class PathOperations {
    interface Check { Object run() throws Exception; }

    static void show(String label, Check check) {
        Object result;
        try { result = check.run(); } catch (Exception e) { result = e; }
        System.out.println(label + ": " + result);
    }

    static void paths() throws Exception {
        Path folder = Files.createDirectory(Files.createDirectory(Path.of("a")).resolve("ü b")), file = Files.writeString(folder.resolve("f"), "text");
        Path link = Files.createSymbolicLink(Path.of("link"), file), loop = Files.createSymbolicLink(Path.of("loop"), Path.of("loop"));
        show("exists", () -> Files.createFile(file));
        show("missing", () -> Files.size(Path.of("none")));
        show("not empty", () -> { Files.delete(folder); return null; });
        show("not a folder", () -> Files.list(file));
        show("through a file", () -> Files.size(file.resolve("x")));
        show("a folder", () -> Files.readAllBytes(folder));
        show("loop", () -> Files.readString(loop));
        show("no follow", () -> Files.newInputStream(link, NOFOLLOW_LINKS));
        show("links", () -> List.of(Files.readSymbolicLink(link), Files.isSameFile(link, file), link.toRealPath().endsWith(file)));
        show("hard link", () -> Files.getAttribute(Files.createLink(Path.of("hard"), file), "unix:nlink"));
        for (String time : List.of("2001-02-03T04:05:06Z", "2001-02-03T04:05:06.123456789Z", "1960-01-01T00:00:00Z")) {
            show("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, FileTime.from(Instant.parse(time)))));
        }
        show("mode", () -> Files.getAttribute(Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx--x---")), "unix:mode"));
        show("copy", () -> Files.getAttribute(Files.copy(file, Path.of("copy"), StandardCopyOption.COPY_ATTRIBUTES), "unix:mode"));
        show("move", () -> Files.readString(Files.move(Path.of("copy"), Path.of("moved"), StandardCopyOption.ATOMIC_MOVE)));
        show("owner", () -> Files.getOwner(file).getName().equals(System.getProperty("user.name")));
        show("no user", () -> FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName("no such user"));
        show("store", () -> Files.getFileStore(file).type() + (Files.getFileStore(file).getTotalSpace() > 0));
        show("attribute", () -> new String((byte[]) Files.getAttribute(Files.setAttribute(file, "user:k", "v".getBytes()), "user:k")));
        try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(folder)) {
            Files.move(Path.of("a"), Path.of("z"));
            stream.move(Path.of("f"), stream, Path.of("g"));
        }
        Path latin = Files.createDirectory(Path.of("latin"));
        new ProcessBuilder("sh", "-c", "echo text > latin/$(printf 'caf\\351')").start().waitFor();
        show("not UTF-8", () -> Files.readAllLines(Files.list(latin).findAny().get().toRealPath()) + latin.toFile().list()[0]);
        show("walk", () -> Files.walk(Path.of("z")).sorted().toList());
    }

    static void channels() throws Exception {
        Path path = Path.of("data");
        try (var channel = FileChannel.open(path, CREATE, READ, WRITE); var copy = FileChannel.open(Path.of("out"), CREATE, WRITE)) {
            show("gather", () -> channel.write(new ByteBuffer[] {ByteBuffer.wrap(new byte[] {1, 2}), ByteBuffer.allocateDirect(70_000)}));
            show("scatter", () -> channel.position(69_000).read(new ByteBuffer[] {ByteBuffer.allocate(10), ByteBuffer.allocate(5000)}));
            MappedByteBuffer shared = channel.map(FileChannel.MapMode.READ_WRITE, 69_999, 200_000);
            MappedByteBuffer own = channel.map(FileChannel.MapMode.PRIVATE, 69_999, 4);
            shared.put(0, (byte) 7).put(199_999, (byte) 8);
            own.put(1, (byte) 9);
            shared.force();
            channel.write(ByteBuffer.wrap(new byte[] {5}), 70_001);
            byte[] bytes = Files.readAllBytes(path);
            show("mapped", () -> List.of(bytes.length, bytes[69_999], bytes[70_000], bytes[269_998], shared.get(2), own.get(1)));
            show("transfer", () -> List.of(channel.transferTo(1, Long.MAX_VALUE, copy), copy.size(), copy.truncate(5).position()));
            try (var lock = channel.lock(0, 10, false)) { show("overlap", () -> channel.tryLock(5, 10, true) + " " + lock); }
            channel.force(false);
        }
        var pipe = Pipe.open();
        var writer = CompletableFuture.runAsync(() -> show("written", () -> { try (var sink = pipe.sink()) { return sink.write(ByteBuffer.allocate(300_000)); } }));
        int count = Channels.newInputStream(pipe.source()).readAllBytes().length;
        writer.join();
        show("pipe", () -> count);
        try (var channel = AsynchronousFileChannel.open(path)) { show("async", () -> channel.read(ByteBuffer.allocate(9), 1).get()); }
    }

    static void expect(WatchService service, WatchEvent.Kind<?> kind) throws Exception {
        for (boolean seen = false; !seen; ) {
            WatchKey key = service.take();
            for (var event : key.pollEvents()) {
                if (!seen && (seen = event.kind() == kind)) System.out.println(kind + " " + event.context());
            }
            key.reset();
        }
    }

    static void watching() throws Exception {
        Path folder = Files.createDirectory(Path.of("watched")), file = folder.resolve("é");
        try (var service = FileSystems.getDefault().newWatchService()) {
            WatchKey key = folder.register(service, ENTRY_CREATE, ENTRY_MODIFY, ENTRY_DELETE);
            Files.createFile(file);
            expect(service, ENTRY_CREATE);
            Files.writeString(file, "x");
            expect(service, ENTRY_MODIFY);
            Files.delete(file);
            expect(service, ENTRY_DELETE);
            Files.delete(Files.createFile(folder.resolve("brief")));
            expect(service, ENTRY_DELETE);
            Files.delete(folder);
            while (key.isValid()) Thread.sleep(5);
        }
    }

    public static void main(String[] args) throws Exception {
        paths();
        channels();
        watching();
    }
}
