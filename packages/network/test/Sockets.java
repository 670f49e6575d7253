import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

/** Prints the same in a page as on HotSpot: with no arguments about its own sockets, or else about two ports. */
public class Sockets {
    static void show(String what, Callable<Object> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception e) {
            System.out.println(what + ": " + e);
        }
    }

    /** Writes until the other side has no more room, and says whether that came to pass. */
    static boolean fills(SocketChannel channel) throws IOException {
        try (channel; Selector selector = Selector.open()) {
            channel.configureBlocking(false).register(selector, SelectionKey.OP_WRITE);
            ByteBuffer block = ByteBuffer.allocateDirect(1 << 16);
            for (long total = 0; total < 1 << 26; total += channel.write(block.clear())) {
                if (selector.select(key -> {}, 200) == 0) return true;
            }
            return false;
        }
    }

    static void own() throws Exception {
        ServerSocket server = new ServerSocket(0);
        InetSocketAddress address = new InetSocketAddress("localhost", server.getLocalPort());
        show("names", () -> InetAddress.getByName("localhost") + " " + InetAddress.getLoopbackAddress().isReachable(5000));
        show("taken", () -> new ServerSocket(server.getLocalPort()));
        show("half closed", () -> {
            try (Socket client = new Socket("localhost", address.getPort()); Socket served = server.accept()) {
                client.getOutputStream().write("ping".getBytes());
                client.shutdownOutput();
                served.getOutputStream().write(served.getInputStream().readAllBytes());
                served.close();
                return new String(client.getInputStream().readAllBytes()) + (served.getPort() == client.getLocalPort());
            }
        });
        show("timeout", () -> {
            try (Socket client = new Socket("127.0.0.1", address.getPort()); Socket served = server.accept()) {
                client.setSoTimeout(20);
                return client.getInputStream().read();
            }
        });
        show("reset", () -> {
            try (Socket client = new Socket("localhost", address.getPort()); Socket served = server.accept()) {
                served.setSoLinger(true, 0);
                served.close();
                return client.getInputStream().read();
            }
        });
        show("closed", () -> {
            try (Socket client = new Socket("localhost", address.getPort())) {
                server.accept().close();
                for (;;) client.getOutputStream().write(1);
            }
        });
        show("full", () -> fills(SocketChannel.open(address)));
        show("asynchronous", () -> {
            try (var listener = AsynchronousServerSocketChannel.open().bind(new InetSocketAddress("localhost", 0));
                    var client = AsynchronousSocketChannel.open()) {
                client.connect(listener.getLocalAddress()).get();
                listener.accept().get().write(ByteBuffer.allocate(3)).get();
                return client.read(ByteBuffer.allocate(9)).get();
            }
        });
        server.close();
        show("refused", () -> new Socket("localhost", address.getPort()));

        HttpServer web = HttpServer.create(new InetSocketAddress(0), 0);
        web.createContext("/", exchange -> {
            exchange.getResponseHeaders().add("Set-Cookie", "a=b");
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream out = exchange.getResponseBody()) {
                out.write(new byte[1_000_000]);
            }
        });
        web.start();
        URI uri = URI.create("http://localhost:" + web.getAddress().getPort());
        show("connection", () -> uri.toURL().openStream().readAllBytes().length);
        show("client", () -> {
            var r = HttpClient.newHttpClient().send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofByteArray());
            return r.body().length + " " + r.headers().allValues("Set-Cookie");
        });
        web.stop(0);
    }

    static Socket ordering(int port, char order) throws IOException {
        Socket socket = new Socket("localhost", port);
        socket.getOutputStream().write(order);
        return socket;
    }

    static void others(int port, int closedPort) {
        show("echo", () -> {
            try (Socket socket = ordering(port, 'e')) {
                byte[] sent = new byte[2_000_000];
                new Random(1).nextBytes(sent);
                new Thread(new FutureTask<>(() -> {
                    socket.getOutputStream().write(sent);
                    socket.shutdownOutput();
                    return null;
                })).start();
                InputStream in = socket.getInputStream();
                return Arrays.equals(sent, in.readNBytes(sent.length)) + new String(in.readAllBytes());
            }
        });
        show("flood", () -> {
            try (Socket flood = ordering(port, 'f');
                    SocketChannel deaf = SocketChannel.open(new InetSocketAddress("127.0.0.1", port))) {
                deaf.write(ByteBuffer.wrap(new byte[] {'d'}));
                return fills(deaf) + " " + flood.getInputStream().read();
            }
        });
        show("reset", () -> ordering(port, 'r').getInputStream().read());
        show("refused", () -> new Socket("localhost", closedPort));
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) own();
        else others(Integer.parseInt(args[0]), Integer.parseInt(args[1]));
    }
}
