import java.net.*;
import java.net.http.*;
import java.nio.channels.SocketChannel;
import javax.net.ssl.HttpsURLConnection;

/** Takes pairs of a way and an address, and prints a line for each. */
public class Reach {
    static HttpClient client;

    static HttpClient client() {
        if (client == null) client = HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();
        return client;
    }

    static Object reach(String way, URI uri) throws Exception {
        switch (way) {
            case "name":
                return InetAddress.getByName(uri.getHost());
            case "socket":
                try (Socket socket = new Socket(uri.getHost(), uri.getPort())) {
                    return socket.getInetAddress();
                }
            case "channel":
                return SocketChannel.open(new InetSocketAddress(uri.getHost(), uri.getPort())).isConnected();
            case "udp":
                return new DatagramSocket();
            case "websocket":
                return client().newWebSocketBuilder().buildAsync(uri, new WebSocket.Listener() {}).get().isInputClosed();
            case "websocket-header":
                return client().newWebSocketBuilder().header("X-Given", "1").buildAsync(uri, new WebSocket.Listener() {}).get();
            case "client-GET", "client-POST":
                var body = HttpRequest.BodyPublishers.noBody();
                HttpRequest request = HttpRequest.newBuilder(uri).method(way.substring(7), body).build();
                return client().send(request, HttpResponse.BodyHandlers.ofString()).body();
            default:
                HttpURLConnection c = (HttpURLConnection) uri.toURL().openConnection();
                if (way.equals("cookie")) c.setRequestProperty("Cookie", "a=b");
                else if (!way.equals("certificates")) c.setRequestMethod(way);
                String text = new String(c.getInputStream().readAllBytes());
                if (!way.equals("certificates")) return text;
                c.disconnect();
                c = (HttpURLConnection) uri.toURL().openConnection();
                c.connect();
                return ((HttpsURLConnection) c).getServerCertificates().length;
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < args.length; i += 2) {
            try {
                System.out.println(reach(args[i], URI.create(args[i + 1])));
            } catch (Exception e) {
                System.out.println(e instanceof java.util.concurrent.ExecutionException ? e.getCause() : e);
            }
        }
    }
}
