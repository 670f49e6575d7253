package jdk.internal.net.http;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient.Version;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import jdk.internal.net.http.common.MinimalFuture;

/** One request of an HttpClient, spoken in plain HTTP/1.1 to the gateway that passes it to fetch or a WebSocket. */
final class FetchExchange<T> extends Http1Exchange<T> {
    /** RFC 6455, 1.3 */
    private static final String WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

    /** The JDK tries again after a ConnectException. But the request may have reached its server, and must go only once. */
    private static final Map<MultiExchange<?>, IOException> FAILED = Collections.synchronizedMap(new WeakHashMap<>());

    private final int route;

    // routes.ts describes these.
    private static native boolean isFetched(String origin);
    private static native String gateway();
    private static native int route(String origin, String redirects, int owner, String accept) throws IOException;
    private static native void checkFailure(int route) throws IOException;

    private FetchExchange(Exchange<T> exchange, int route) throws IOException {
        super(exchange, connectionTo(route, exchange.client()));
        this.route = route;
    }

    static Version versionOf(Exchange<?> exchange) {
        return serves(exchange.request()) ? Version.HTTP_1_1 : exchange.multi.version();
    }

    static <T> CompletableFuture<Http1Exchange<T>> open(Exchange<T> exchange, HttpConnection connection) {
        try {
            HttpRequestImpl request = exchange.request();
            if (connection != null || !serves(request)) {
                return MinimalFuture.completedFuture(new Http1Exchange<>(exchange, connection));
            }
            if (FAILED.containsKey(exchange.multi)) throw FAILED.get(exchange.multi);
            String redirects = exchange.client().followRedirects().name();
            int route = route(originOf(request), redirects, System.identityHashCode(exchange.multi), acceptOf(request));
            return MinimalFuture.completedFuture(new FetchExchange<>(exchange, route));
        } catch (Throwable failure) {
            return MinimalFuture.failedFuture(failure);
        }
    }

    private static boolean serves(HttpRequestImpl request) {
        return request.proxy() == null && request.uri() != null && isFetched(originOf(request));
    }

    private static String originOf(HttpRequestImpl request) {
        URI uri = request.uri();
        return uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
    }

    /** A page that is not secure has no SHA-1 of its own. */
    private static String acceptOf(HttpRequestImpl request) throws NoSuchAlgorithmException {
        if (!request.isWebSocket()) return null;
        String text = request.headers().firstValue("Sec-WebSocket-Key").orElseThrow() + WEBSOCKET_GUID;
        byte[] digest = MessageDigest.getInstance("SHA-1").digest(text.getBytes(StandardCharsets.ISO_8859_1));
        return Base64.getEncoder().encodeToString(digest);
    }

    /** The constructors of connections differ between releases, and this way to them does not. */
    private static HttpConnection connectionTo(int route, HttpClientImpl client) {
        HttpRequest plain = HttpRequest.newBuilder(URI.create("http://" + gateway() + ":" + route)).build();
        HttpRequestImpl direct = new HttpRequestImpl(plain, (ProxySelector) null);
        return HttpConnection.getConnection(new InetSocketAddress(gateway(), route), client, direct, Version.HTTP_1_1);
    }

    @Override
    CompletableFuture<Response> getResponseAsync(Executor executor) {
        return super.getResponseAsync(executor).thenCompose(response -> {
            try {
                checkFailure(route);
                return MinimalFuture.completedFuture(response);
            } catch (IOException failure) {
                FAILED.put(exchange.multi, failure);
                cancel(failure);
                return MinimalFuture.failedFuture(failure);
            }
        });
    }
}
