import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

import java.io.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.*;

/** Works in C:\work, on a machine that also has a share. */
public class Volumes {
  static void show(String name, Callable<Object> action) {
    try {
      System.out.println(name + ": " + action.call());
    } catch (Exception e) {
      System.out.println(name + ": " + e.getClass().getSimpleName() + ": " + e.getMessage());
    }
  }

  public static void main(String[] args) throws Exception {
    Path file = Files.writeString(Path.of("file"), "text"), share = Path.of("\\\\server\\share");
    Path folder = Files.createDirectory(Path.of("folder"));
    show("roots", () -> List.of(File.listRoots()) + " " + Files.getFileStore(file) + " " + (Files.getFileStore(file).getTotalSpace() > 0));
    show("drives", () -> new File("D:a").getAbsolutePath() + " " + Path.of("c:a").toAbsolutePath());
    show("no file", () -> new FileInputStream("none"));
    show("no path", () -> new RandomAccessFile("none\\none", "rw"));
    show("folder", () -> new FileOutputStream("folder"));
    show("new", () -> new File("new").createNewFile() + " " + new File("folder").createNewFile());
    show("new in none", () -> new File("none\\new").createNewFile());
    show("read-only", () -> new File("new").setReadOnly() + " " + new File("new").canWrite() + " " + new File("new").delete() + " " + Files.isWritable(Path.of("new")));
    show("writable", () -> Files.isWritable(Files.setAttribute(Path.of("new"), "dos:readonly", false)) + " " + new File("new").delete());
    show("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, FileTime.fromMillis(5000))));

    Path link = Files.createSymbolicLink(Path.of("link"), folder);
    show("link", () -> Files.readSymbolicLink(link) + " " + Files.isDirectory(link) + " " + Files.isDirectory(link, NOFOLLOW_LINKS));
    show("real", () -> link.toRealPath() + " " + link.toRealPath(NOFOLLOW_LINKS) + " " + new File("link\\a\\..\\b").getCanonicalPath());
    show("no link", () -> Files.readSymbolicLink(file));
    show("not through a link", () -> Files.newByteChannel(Files.createSymbolicLink(Path.of("to file"), file), NOFOLLOW_LINKS));
    show("copy of a link", () -> Files.isSymbolicLink(Files.copy(Path.of("to file"), Path.of("too"), NOFOLLOW_LINKS)));
    show("hard link", () -> Files.isSameFile(file, Files.createLink(folder.resolve("hard"), file)));
    show("delete a link", () -> Files.deleteIfExists(link) + " " + Files.walk(Path.of("")).sorted().toList());

    show("to the share", () -> Files.getLastModifiedTime(Files.move(file, share.resolve("file"))) + " " + Files.exists(file));
    show("atomically", () -> Files.move(share.resolve("file"), file, StandardCopyOption.ATOMIC_MOVE));
    show("from the share", () -> new File("//server/share/file").renameTo(new File("file")) + " " + Files.readString(file));
    show("temporary", () -> Files.exists(Files.writeString(Path.of("brief"), "", CREATE, DELETE_ON_CLOSE)));
    show("owner", () -> Files.getOwner(file));
    show("watch", () -> {
      try (WatchService service = FileSystems.getDefault().newWatchService()) {
        WatchKey key = folder.register(service, ENTRY_DELETE);
        Files.delete(folder.resolve("hard"));
        Object name = service.take().pollEvents().get(0).context();
        key.reset();
        Files.delete(folder);
        return name + " " + service.take().reset();
      }
    });

    Files.writeString(Path.of("tool.exe"), "");
    Files.writeString(Path.of("script.cmd"), "");
    ProcessBuilder builder = new ProcessBuilder("tool", "a b").redirectOutput(ProcessBuilder.Redirect.appendTo(new File("log")));
    builder.environment().clear();
    builder.environment().put("=C:", "C:\\");
    show("program", () -> builder.start().waitFor());
    show("script", () -> new ProcessBuilder(".\\script", "a&b").start().waitFor(1, TimeUnit.MINUTES));
    show("no folder", () -> builder.directory(new File("none")).start());
  }
}
