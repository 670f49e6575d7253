package sun.net.www.http;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URL;
import sun.net.www.protocol.http.HttpURLConnection;

/** One request of an HttpURLConnection, spoken in plain HTTP/1.1 to the gateway that passes it to fetch. */
public final class FetchClient extends HttpClient {
    private final int route;

    // routes.ts describes these.
    private static native boolean isFetched(String origin);
    private static native String gateway();
    private static native int route(String origin, String redirects, int owner, String accept) throws IOException;
    private static native void awaitPermission(int route) throws IOException;
    private static native void checkFailure(int route) throws IOException;

    public FetchClient(HttpURLConnection connection, URL url) throws IOException {
        boolean follows = connection.getInstanceFollowRedirects() && !connection.streaming();
        route = route(originOf(url), follows ? "SAME_SCHEME" : "NEVER", System.identityHashCode(connection), null);
        awaitPermission(route);
        this.url = url;
        host = url.getHost();
        port = url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
        proxy = Proxy.NO_PROXY;
        // A request that CORS has failed may have reached its server, and must not be sent again.
        failedOnce = true;
        openServer(host, port);
    }

    public static boolean serves(URL url, Proxy proxy) {
        return (proxy == null || proxy.type() == Proxy.Type.DIRECT) && isFetched(originOf(url));
    }

    static HttpClient open(HttpURLConnection connection, URL url, Proxy proxy, int timeout) throws IOException {
        return open(connection, url, proxy, timeout, true);
    }

    static HttpClient open(HttpURLConnection connection, URL url, Proxy proxy, int timeout, boolean useCache)
            throws IOException {
        return serves(url, proxy) ? new FetchClient(connection, url) : New(url, proxy, timeout, useCache, connection);
    }

    private static String originOf(URL url) {
        return url.getProtocol() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }

    @Override
    protected Socket doConnect(String server, int serverPort) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY) {
            @Override
            public InputStream getInputStream() throws IOException {
                return new FilterInputStream(super.getInputStream()) {
                    @Override
                    public int read(byte[] bytes, int offset, int length) throws IOException {
                        int count = in.read(bytes, offset, length);
                        checkFailure(route);
                        return count;
                    }
                };
            }
        };
        socket.connect(new InetSocketAddress(gateway(), route));
        return socket;
    }
}
