// test: {"modes": ["default", "stress"]}
import static java.nio.file.StandardWatchEventKinds.*;

import java.net.URI;
import java.nio.file.*;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.*;

/** The kinds and order of watch events, and names that are not UTF-8, which a URI shows byte for byte. */
public class WatchedFolders {
    static final Path HERE = Path.of("").toAbsolutePath();

    static String show(Path path) {
        return path.toAbsolutePath().toUri().toString().substring(HERE.toUri().toString().length()).replaceAll("/$", "");
    }

    /** What happens before "end" is made. */
    static void report(String title, WatchService watcher, Path folder) throws Exception {
        Files.createDirectory(folder.resolve("end"));
        List<String> seen = new ArrayList<>();
        while (!seen.remove("ENTRY_CREATE end")) {
            WatchKey key = watcher.take();
            for (var event : key.pollEvents()) {
                String text = event.kind() + " " + show((Path) event.context());
                if (seen.isEmpty() || !text.equals(seen.get(seen.size() - 1))) seen.add(text);
            }
            key.reset();
        }
        System.out.println(title + ": " + seen);
    }

    static WatchService watch(Path folder) throws Exception {
        WatchService watcher = FileSystems.getDefault().newWatchService();
        folder.register(watcher, ENTRY_CREATE, ENTRY_MODIFY, ENTRY_DELETE);
        return watcher;
    }

    static Path odd(String escaped) {
        return Path.of(URI.create(HERE.toUri() + escaped));
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectory(odd("caf%E9")), a = odd("caf%E9/%FFa"), b = odd("caf%E9/%ED%B2%80%C3");
        try (WatchService first = watch(folder); WatchService second = watch(folder)) {
            Files.writeString(a, "one");
            Files.move(a, b);
            Files.move(Files.writeString(a, "two"), b, StandardCopyOption.ATOMIC_MOVE);
            Path link = Files.createSymbolicLink(folder.resolve("link"), b.getFileName());
            System.out.println(show(Files.readSymbolicLink(link)) + " " + show(link.toRealPath()) + " " + Files.readString(link));
            try (var entries = Files.list(folder)) {
                for (Path entry : entries.sorted().toList()) System.out.println(show(entry) + " " + Files.size(entry));
            }
            Files.delete(b);
            Files.createFile(b);
            Files.setPosixFilePermissions(Files.createDirectory(a), PosixFilePermissions.fromString("rwx------"));
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            second.close();
            report("odd names", first, folder);
        }

        // The new folder may well get the old one's inode.
        Path again = Files.createDirectory(Path.of("again"));
        try (WatchService watcher = watch(again)) {
            Files.delete(again);
            Files.createDirectory(again).register(watcher, ENTRY_CREATE);
            Files.writeString(again.resolve("new"), "text");
            report("made again", watcher, again);
        }
    }
}
