// What a program sees of Windows. Main.txt is what HotSpot 24 for Windows prints under Wine, but for the last three
// lines: there it crashes as it lists the network's interfaces.
import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardOpenOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.*;

public class Main {
  static final String HERE = System.getProperty("user.dir");
  static String node;

  static void show(String name, Callable<Object> action) {
    Object result;
    try {
      result = action.call();
    } catch (Exception e) {
      result = e.getClass().getSimpleName() + ": " + e.getMessage();
    }
    System.out.println(name + ": " + String.valueOf(result).replace(HERE, "HERE"));
  }

  static void kind(String name, Callable<Object> action) {
    show(name, () -> {
      try {
        return action.call();
      } catch (IOException e) {
        return e.getClass().getSimpleName();
      }
    });
  }

  static void paths() {
    show("system", () -> System.getProperty("os.name") + " " + File.separator + File.pathSeparator + System.lineSeparator().length());
    show("library", () -> System.mapLibraryName("a"));
    show("absolute", () -> Path.of("C:/a/../b").normalize() + " " + Path.of("C:\\a").isAbsolute() + " " + new File("\\a").isAbsolute());
    show("server", () -> Path.of("//server/share/a").getRoot() + " " + Path.of("\\\\server\\share\\a b").toUri());
    show("equal", () -> Path.of("A").equals(Path.of("a")) + " " + new File("A").equals(new File("a")));
    show("invalid", () -> Path.of("a?b"));
    show("relative", () -> Path.of("x").toAbsolutePath() + " " + new File("x").getAbsolutePath());
    show("roots", () -> List.of(File.listRoots()).contains(new File("C:\\")));
    show("variable", () -> System.getenv("pAtH") != null);
    show("resource", () -> Object.class.getResourceAsStream("Object.class").read());
  }

  static void files() throws Exception {
    Path folder = Files.createDirectories(Path.of("Fólder", "Sub")).getParent();
    Path file = Files.writeString(folder.resolve("Naïve.txt"), "one");
    show("any case", () -> Files.readString(Path.of("FÓLDER/NAÏVE.TXT")));
    show("real", () -> Path.of("fólder/sub/../naïve.txt").toRealPath() + " " + new File("fólder/SUB/none/../X").getCanonicalPath());
    show("same", () -> Files.isSameFile(file, Path.of("fólder/naïve.TXT")) + " " + Files.isSameFile(file, folder));
    show("append", () -> Files.readString(Files.writeString(file, "+two", APPEND)));
    show("walk", () -> Files.walk(folder).sorted().toList() + " " + new TreeSet<>(List.of(folder.toFile().list())));
    show("url", () -> new String(file.toUri().toURL().openStream().readAllBytes()));
    show("missing", () -> Files.readString(Path.of("none")));
    kind("missing stream", () -> new FileInputStream("none"));
    kind("folder as file", () -> Files.readString(folder));
    kind("exists", () -> Files.createFile(file));
    kind("folder exists", () -> Files.createDirectory(folder));
    kind("not empty", () -> Files.deleteIfExists(folder));
    kind("nothing to empty", () -> Files.writeString(Path.of("none"), "", WRITE, TRUNCATE_EXISTING));
    show("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, FileTime.fromMillis(1234567890123L))));
    show("copy", () -> Files.getLastModifiedTime(Files.copy(file, Path.of("copy"), COPY_ATTRIBUTES)) + " " + new File("copy").length());
    show("rename", () -> new File("copy").renameTo(file.toFile()) + " " + new File("copy").renameTo(new File("moved")));
    show("replace", () -> Files.readString(Files.move(Files.writeString(Path.of("new"), "new"), Path.of("moved"), ATOMIC_MOVE)));
    show("access", () -> Files.isReadable(file) + " " + Files.isReadable(folder) + " " + Files.isWritable(Path.of("none")));
    show("open", () -> {
      try (InputStream in = Files.newInputStream(Path.of("moved"))) {
        return Files.move(Path.of("moved"), Path.of("open")) + " " + in.read();
      }
    });
    show("null", () -> {
      try (OutputStream out = new FileOutputStream("NUL")) {
        out.write(1);
      }
      return List.of(new File(".").list()).contains("NUL");
    });
    show("long", () -> Files.readString(Files.writeString(Files.createDirectories(Path.of("d".repeat(150), "e".repeat(150))).resolve("f"), "deep")));
    show("space", () -> Files.getFileStore(file).getTotalSpace() > 0 && folder.toFile().getTotalSpace() > 0);
    show("posix", () -> Files.getFileAttributeView(file, PosixFileAttributeView.class));
    show("channel", () -> {
      try (FileChannel channel = FileChannel.open(Path.of("data"), CREATE, READ, WRITE, DSYNC); FileLock lock = channel.lock()) {
        MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 8);
        mapped.putLong(42);
        mapped.force();
        ByteBuffer bytes = ByteBuffer.allocate(8);
        channel.read(bytes, 0);
        return lock.isValid() + " " + bytes.getLong(0);
      }
    });
    show("asynchronous", () -> {
      try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(file)) {
        return channel.read(ByteBuffer.allocate(9), 4).get();
      }
    });
    show("watch", () -> {
      try (WatchService service = FileSystems.getDefault().newWatchService()) {
        folder.register(service, ENTRY_CREATE);
        Files.createFile(folder.resolve("Wátched"));
        return service.poll(20, TimeUnit.SECONDS).pollEvents().get(0).context();
      }
    });
  }

  static String output(ProcessBuilder builder) throws Exception {
    Process child = builder.redirectErrorStream(true).start();
    try (OutputStream input = child.getOutputStream()) {
      if (builder.command().contains("-e")) input.write("in".getBytes());
    }
    return new String(child.getInputStream().readAllBytes()).strip() + " " + child.waitFor();
  }

  static void children() throws Exception {
    Files.writeString(Path.of("Fólder/show.cmd"), "@echo [%1] [%2]\r\n@exit /b 3\r\n");
    String script = "console.log(JSON.stringify([process.argv.slice(1),process.env.Added,require('fs').readFileSync(0)+'']))";
    ProcessBuilder builder = new ProcessBuilder(node, "-e", script, "a b", "", "c:\\d e\\", "é");
    builder.environment().put("Added", "ü=1");
    show("arguments", () -> output(builder));
    show("shell", () -> output(new ProcessBuilder("cmd", "/c", "echo a&& exit 7")));
    show("batch", () -> output(new ProcessBuilder("Fólder\\show.cmd", "a b", "c")));
    show("redirect", () -> {
      var echo = new ProcessBuilder("cmd", "/c", "echo x").redirectError(ProcessBuilder.Redirect.DISCARD);
      return echo.redirectOutput(new File("log")).start().waitFor() + " " + Files.readString(Path.of("log")).strip();
    });
    kind("no program", () -> new ProcessBuilder("no-such-program").start());
    show("destroy", () -> {
      Process child = new ProcessBuilder(node, "-e", "setInterval(Date,999)").start();
      boolean hasEnded = child.waitFor(50, TimeUnit.MILLISECONDS);
      Thread.currentThread().interrupt();
      try {
        return child.waitFor();
      } catch (InterruptedException e) {
        return hasEnded + " " + child.destroyForcibly().waitFor() + " " + child.isAlive();
      }
    });
  }

  static void sockets() throws Exception {
    HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> {
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(exchange.getRequestURI().getPath().getBytes());
      exchange.close();
    });
    server.start();
    URI page = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/page");
    show("served", () -> new String(page.toURL().openStream().readAllBytes()));
    server.stop(0);
  }

  public static void main(String[] args) throws Exception {
    node = args[0];
    paths();
    files();
    children();
    sockets();
    show("temporary", () -> Files.deleteIfExists(Files.createTempFile("a", ".b")));
    show("random", () -> new java.security.SecureRandom().getAlgorithm() + " " + UUID.randomUUID().version());
  }
}
