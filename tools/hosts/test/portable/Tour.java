import static java.nio.file.StandardOpenOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.lang.foreign.Linker;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.*;

/** What the library asks of the system. All but the last line are the same on every host. */
public class Tour {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static void files() throws Exception {
        Path path = Path.of("é data");
        try (var channel = FileChannel.open(path, CREATE, READ, WRITE); var lock = channel.tryLock()) {
            var mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 100_000);
            mapped.put(70_000, (byte) 7);
            channel.write(ByteBuffer.wrap(new byte[] {8}), 5);
            System.out.println("locked " + lock.isValid() + ", mapped " + Files.readAllBytes(path)[70_000] + mapped.get(5));
        }
        Files.setLastModifiedTime(path, FileTime.fromMillis(1_000_000_000_125L));
        System.out.println(Files.getLastModifiedTime(path) + " " + (Files.getFileStore(path).getTotalSpace() > 0));
        Path link = Files.createSymbolicLink(Path.of("link"), path);
        try (var in = Files.newByteChannel(link, READ, LinkOption.NOFOLLOW_LINKS)) {
            System.out.println("followed " + in.size());
        } catch (java.io.IOException e) {
            System.out.println("a link of " + Files.size(Files.readSymbolicLink(link)));
        }
        Path folder = Files.createDirectory(Path.of("watched"));
        try (var watcher = FileSystems.getDefault().newWatchService()) {
            folder.register(watcher, ENTRY_CREATE);
            Files.createFile(folder.resolve("new"));
            System.out.println("created " + watcher.take().pollEvents().get(0).context() + Arrays.toString(folder.toFile().list()));
        }
    }

    static void children() throws Exception {
        Process child = new ProcessBuilder("sh", "-c", "read a; echo $a; echo b >&2; echo c; exit 3").redirectErrorStream(true).start();
        System.out.println("child " + child.toHandle().parent().get().equals(ProcessHandle.current()) + " " + child.info().command().isPresent());
        try (var in = child.getOutputStream()) { in.write("a\n".getBytes()); }
        System.out.println(child.waitFor() + " " + child.inputReader().lines().toList());
        var line = ProcessBuilder.startPipeline(List.of(new ProcessBuilder("seq", "30000"), new ProcessBuilder("tail", "-n", "1")));
        System.out.println(line.get(1).inputReader().readLine());
    }

    static void sockets() throws Exception {
        try (var server = ServerSocketChannel.open().bind(ANY_PORT); var selector = Selector.open(); var client = new Socket()) {
            client.connect(server.getLocalAddress());
            var peer = server.accept();
            peer.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            client.getOutputStream().write(new byte[3]);
            System.out.println("selected " + selector.select() + ", read " + peer.read(ByteBuffer.allocate(9)));
            peer.write(ByteBuffer.allocate(2));
            while (client.getInputStream().available() == 0) Thread.sleep(1);
            peer.shutdownOutput();
            System.out.println("answered " + client.getInputStream().readAllBytes().length);
        }
        try (var first = DatagramChannel.open().bind(ANY_PORT); var second = DatagramChannel.open().bind(ANY_PORT)) {
            first.send(ByteBuffer.allocate(4), second.getLocalAddress());
            System.out.println("datagram " + second.receive(ByteBuffer.allocate(9)).equals(first.getLocalAddress()));
        }
    }

    static void drawing() {
        var image = new BufferedImage(40, 30, BufferedImage.TYPE_3BYTE_BGR);
        var graphics = image.createGraphics();
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.fillOval(3, 2, 33, 25);
        System.out.println("drew " + Arrays.hashCode(image.getRGB(0, 0, 40, 30, null, 0, 40)));
    }

    static String outcome(Runnable action) {
        try {
            action.run();
            return "works";
        } catch (UnsatisfiedLinkError | UnsupportedOperationException e) {
            return e.getClass().getSimpleName();
        }
    }

    public static void main(String[] args) throws Exception {
        files();
        children();
        sockets();
        drawing();
        System.out.println(String.join(", ", System.getProperty("os.name"), System.getProperty("os.arch"),
            outcome(() -> System.loadLibrary("j2gss")), outcome(Linker::nativeLinker)));
    }
}
