import java.io.*;
import java.net.*;
import java.net.http.*;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.zip.GZIPInputStream;

/** Prints the same in a page as on HotSpot. Its argument is the address of the web server. */
public class Http {
    static String base;

    static void show(String what, Callable<Object> action) {
        Object result;
        try {
            result = action.call();
        } catch (Exception e) {
            result = (e instanceof ExecutionException ? e.getCause() : e).getClass().getName();
        }
        System.out.println(what + ": " + String.valueOf(result).replace(base, ""));
    }

    static HttpURLConnection open(String path) throws IOException {
        return (HttpURLConnection) URI.create(base + path).toURL().openConnection();
    }

    static String text(InputStream in) throws IOException {
        try (in) {
            return new String(in.readAllBytes(), "UTF-8");
        }
    }

    static HttpURLConnection send(HttpURLConnection c, String method, byte[] body) throws IOException {
        c.setRequestMethod(method);
        c.setDoOutput(true);
        try (OutputStream out = c.getOutputStream()) {
            out.write(body);
        }
        return c;
    }

    static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(base + path));
    }

    static String describe(HttpResponse<?> r) {
        return r.statusCode() + " " + r.uri() + " " + r.previousResponse().isPresent() + " " + r.body();
    }

    static final Authenticator AUTHENTICATOR = new Authenticator() {
        protected PasswordAuthentication getPasswordAuthentication() {
            return new PasswordAuthentication("me", "pw".toCharArray());
        }
    };

    static void connections() {
        show("get", () -> {
            HttpURLConnection c = open("/a%20b?q=%C3%A9");
            c.setRequestProperty("X-Given", "yes");
            return List.of(c.getResponseCode(), c.getResponseMessage(), c.getContentType(), c.getContentLength(),
                c.getHeaderField("X-Answer"), text(c.getInputStream()), c instanceof javax.net.ssl.HttpsURLConnection);
        });
        show("post", () -> text(send(open("/"), "POST", "héllo".getBytes("UTF-8")).getInputStream()));
        show("chunked", () -> {
            HttpURLConnection c = open("/");
            c.setChunkedStreamingMode(5000);
            c.setRequestProperty("Expect", "100-Continue");
            return text(send(c, "PUT", new byte[700_000]).getInputStream());
        });
        show("head", () -> {
            HttpURLConnection c = open("/");
            c.setRequestMethod("HEAD");
            return c.getContentLength() + text(c.getInputStream());
        });
        for (int status : new int[] {204, 304, 404, 500}) {
            show("status", () -> open("/?status=" + status).getInputStream().read());
            show("errors", () -> {
                HttpURLConnection c = open("/?status=" + status);
                return c.getResponseCode() + " " + (c.getErrorStream() == null ? null : text(c.getErrorStream()));
            });
        }
        show("plain", () -> text(open("/gzip").getInputStream()).length());
        show("gzip", () -> {
            HttpURLConnection c = open("/gzip");
            c.setRequestProperty("Accept-Encoding", "gzip");
            InputStream in = c.getInputStream();
            return text("gzip".equals(c.getContentEncoding()) ? new GZIPInputStream(in) : in).length();
        });
        show("not followed", () -> {
            HttpURLConnection c = open("/redirect?status=302&to=/end");
            c.setInstanceFollowRedirects(false);
            return c.getResponseCode() + " " + URI.create(base).resolve(c.getHeaderField("Location"));
        });
        show("redirect", () -> {
            HttpURLConnection c = send(open("/redirect?status=303&to=/end"), "POST", new byte[] {'x'});
            return text(c.getInputStream()) + c.getURL();
        });
        show("authenticator", () -> {
            HttpURLConnection c = open("/secret");
            c.setAuthenticator(AUTHENTICATOR);
            return text(c.getInputStream());
        });
        show("timeout", () -> {
            HttpURLConnection c = open("/never");
            c.setReadTimeout(50);
            return c.getResponseCode();
        });
        for (String path : List.of("/drip", "/broken")) {
            show(path, () -> {
                BufferedReader lines = new BufferedReader(new InputStreamReader(open(path).getInputStream()));
                System.out.println(lines.readLine());
                open("/release").getResponseCode();
                try {
                    return lines.readLine() + lines.readLine();
                } catch (IOException e) {
                    return "cut short";
                }
            });
        }
    }

    static void clients() {
        HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NORMAL).authenticator(AUTHENTICATOR).build();
        show("send", () -> describe(client.send(request("/?status=418").header("X-Given", "1").build(), BodyHandlers.ofString())));
        show("no body", () -> describe(client.send(request("/?status=204").DELETE().build(), BodyHandlers.ofString())));
        show("publisher", () -> {
            var body = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[600_000]));
            return describe(client.send(request("/").POST(body).build(), BodyHandlers.ofString()));
        });
        show("307", () -> {
            HttpRequest put = request("/redirect?status=307&to=/end").PUT(BodyPublishers.ofString("kept")).build();
            return describe(client.send(put, BodyHandlers.ofString()));
        });
        show("at once", () -> List.of("/1", "/2", "/gzip").stream()
            .map(path -> client.sendAsync(request(path).build(), BodyHandlers.ofByteArray())).toList().stream()
            .map(future -> future.join().body().length).toList());
        show("lines", () -> {
            Iterator<String> lines = client.send(request("/drip").build(), BodyHandlers.ofLines()).body().iterator();
            String first = lines.next();
            client.send(request("/release").build(), BodyHandlers.discarding());
            return first + lines.next() + lines.hasNext();
        });
        show("timeout", () -> {
            try {
                return client.send(request("/never").timeout(Duration.ofMillis(50)).build(), BodyHandlers.ofString());
            } catch (HttpTimeoutException e) {
                return "timed out";
            }
        });
        show("cancelled", () -> {
            CompletableFuture<Void> began = new CompletableFuture<>();
            var future = client.sendAsync(request("/flood").build(), BodyHandlers.fromSubscriber(new Flow.Subscriber<>() {
                public void onSubscribe(Flow.Subscription s) { s.request(1); }
                public void onNext(List<ByteBuffer> item) { began.complete(null); }
                public void onError(Throwable t) {}
                public void onComplete() {}
            }));
            began.get();
            // Time for a flood that nothing holds back to show.
            Thread.sleep(300);
            future.cancel(true);
            return client.send(request("/abandoned").build(), BodyHandlers.ofString()).body();
        });
        show("websocket", () -> talk(client, socket -> socket.sendText("leave", true)));
        show("websocket", () -> talk(client, socket -> socket.sendClose(WebSocket.NORMAL_CLOSURE, "bye")));
        show("authenticator", () -> client.send(request("/secret").build(), BodyHandlers.ofString()).body());
    }

    static Object talk(HttpClient client, java.util.function.Consumer<WebSocket> ending) throws Exception {
        BlockingQueue<String> events = new LinkedBlockingQueue<>();
        WebSocket.Listener listener = new WebSocket.Listener() {
            final StringBuilder text = new StringBuilder();
            int size;

            CompletionStage<?> tell(WebSocket socket, boolean isWhole, String event) {
                if (isWhole) events.add(event);
                socket.request(1);
                return null;
            }

            public CompletionStage<?> onText(WebSocket s, CharSequence part, boolean last) {
                return tell(s, last, text.append(part).toString());
            }

            public CompletionStage<?> onBinary(WebSocket s, ByteBuffer part, boolean last) {
                return tell(s, last, (size += part.remaining()) + " bytes");
            }

            public CompletionStage<?> onPong(WebSocket s, ByteBuffer data) { return tell(s, true, "pong " + data.get()); }
            public CompletionStage<?> onClose(WebSocket s, int code, String why) { return tell(s, true, code + " " + why); }
            public void onError(WebSocket s, Throwable t) { events.add(t.toString()); }
        };
        WebSocket socket = client.newWebSocketBuilder().subprotocols("chat", "other")
            .buildAsync(URI.create(base.replace("http", "ws") + "/talk"), listener).get();
        List<String> all = new ArrayList<>(List.of(socket.getSubprotocol()));
        socket.sendText("\uFEFFhé", false).get().sendText("llo", true).get();
        all.add(Arrays.toString(events.take().chars().toArray()));
        for (int size : new int[] {0, 126, 400_000}) {
            socket.sendBinary(ByteBuffer.allocate(size), true).get();
            all.add(events.take());
        }
        socket.sendPing(ByteBuffer.wrap(new byte[] {9})).get();
        all.add(events.take());
        ending.accept(socket);
        all.add(events.take());
        return all;
    }

    public static void main(String[] args) {
        base = args[0];
        System.setOut(new PrintStream(System.out, true, java.nio.charset.StandardCharsets.UTF_8));
        connections();
        clients();
    }
}
