import com.sun.tools.attach.VirtualMachine;
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import jdk.net.ExtendedSocketOptions;

/** Each argument is a step. What it prints is what HotSpot prints. */
public class Neighbour {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < args.length; i++) {
            switch (args[i]) {
                case "run" -> say(new ProcessBuilder("bash", "-c", args[++i]).inheritIO().start().waitFor());
                case "echo" -> say(args[++i]);
                case "read" -> say((char) new FileInputStream(FileDescriptor.in).read());
                case "skip" -> skip();
                case "close" -> System.out.close();
                case "await" -> { for (var file = new File(args[++i]); !file.exists(); ) Thread.sleep(20); }
                case "hook" -> Runtime.getRuntime().addShutdownHook(new Thread(() -> say("hook")));
                case "pipeline" -> pipeline();
                case "script" -> say(new ProcessBuilder("./script", "word").inheritIO().start().waitFor());
                case "attach" -> attach();
                case "options" -> options();
                case "sockets" -> sockets();
                case "crowd" -> crowd();
                case "fill" -> fill();
                case "serve" -> serve();
                default -> throw new IllegalArgumentException(args[i]);
            }
        }
    }

    static void say(Object... words) {
        System.out.println(String.join(" ", Arrays.stream(words).map(String::valueOf).toList()));
    }

    static void skip() throws IOException {
        var in = new FileInputStream(FileDescriptor.in);
        say(in.getChannel().position(), in.skip(2), in.available());
    }

    /** The second command reads before the first has written, and the first writes more than a pipe holds. */
    static void pipeline() throws Exception {
        var last = new ProcessBuilder("wc", "-l").redirectOutput(ProcessBuilder.Redirect.INHERIT);
        ProcessBuilder.startPipeline(List.of(new ProcessBuilder("sh", "-c", "sleep 0.2; seq 100000"), last)).get(1).waitFor();
    }

    static void attach() throws Exception {
        System.setProperty("mark", "attached");
        var self = VirtualMachine.attach("" + ProcessHandle.current().pid());
        say(self.getSystemProperties().get("mark"));
        self.detach();
    }

    static void options() throws IOException {
        try (var server = new ServerSocket(0, 0, LOOPBACK); var socket = new Socket(LOOPBACK, server.getLocalPort())) {
            socket.setKeepAlive(true);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 30);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 3);
            socket.setReceiveBufferSize(20000);
            socket.setSendBufferSize(20000);
            socket.setSoLinger(true, 5);
            socket.setTrafficClass(16);
            say(socket.getKeepAlive(), socket.getOption(ExtendedSocketOptions.TCP_KEEPIDLE), socket.getReceiveBufferSize(),
                socket.getSoLinger(), socket.getTrafficClass());
        }
    }

    static void sockets() throws Exception {
        var any = new InetSocketAddress(LOOPBACK, 0);
        try (var first = ServerSocketChannel.open(); var second = ServerSocketChannel.open()) {
            first.setOption(StandardSocketOptions.SO_REUSEPORT, true).bind(any);
            second.setOption(StandardSocketOptions.SO_REUSEPORT, true).bind(first.getLocalAddress());
            say("port shared", first.getOption(ExtendedSocketOptions.SO_INCOMING_NAPI_ID));
        }
        try (var first = new Socket(); var second = new Socket()) {
            first.bind(any);
            second.bind(first.getLocalSocketAddress());
        } catch (BindException e) {
            say(e.getMessage());
        }
        var waiting = new ArrayList<Socket>();
        try (var server = new ServerSocket(0, 1, LOOPBACK)) {
            while (waiting.size() < 10) {
                waiting.add(new Socket());
                waiting.get(waiting.size() - 1).connect(server.getLocalSocketAddress(), 500);
            }
        } catch (SocketTimeoutException e) {
            say("backlog full");
        }
    }

    /** More connections wait than the process has descriptors for. */
    static void crowd() throws Exception {
        var server = new ServerSocket(0, 400, LOOPBACK);
        String clients = "ulimit -n 1000; for i in $(seq 300); do exec {fd}<>/dev/tcp/127.0.0.1/$0; echo >&$fd; done";
        new ProcessBuilder("bash", "-c", clients, "" + server.getLocalPort()).inheritIO().start().waitFor();
        var open = new ArrayList<Socket>();
        int served = 0, refusals = 0;
        while (served < 300) {
            try {
                open.add(server.accept());
                if (open.get(open.size() - 1).getInputStream().read() == '\n') served++;
            } catch (IOException e) {
                refusals++;
                Thread.sleep(20);
                while (!open.isEmpty()) open.remove(0).close();
            }
        }
        say("served", served, "at the limit", refusals > 0);
    }

    /** Fills a socket whose peer reads only when the file `ended` is there, and ends without closing it. */
    static void fill() throws Exception {
        var server = ServerSocketChannel.open().bind(new InetSocketAddress(LOOPBACK, 0));
        Files.writeString(Path.of("port.tmp"), "" + server.socket().getLocalPort());
        Files.move(Path.of("port.tmp"), Path.of("port"));
        var socket = server.accept();
        socket.configureBlocking(false);
        long sent = 0;
        for (int count; (count = socket.write(ByteBuffer.allocate(65536))) > 0; ) sent += count;
        Files.writeString(Path.of("sent"), sent + "\n");
        Runtime.getRuntime().halt(0);
    }

    static void serve() throws IOException {
        try (var channel = (SocketChannel) System.inheritedChannel()) {
            var request = ByteBuffer.allocate(9);
            channel.read(request);
            channel.write(request.flip());
        }
    }
}
