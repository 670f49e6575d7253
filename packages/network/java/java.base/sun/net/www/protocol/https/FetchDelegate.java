package sun.net.www.protocol.https;

import java.io.IOException;
import java.net.Authenticator;
import java.net.Proxy;
import java.net.URL;
import java.net.URLConnection;
import java.security.Principal;
import java.security.cert.Certificate;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import jdk.internal.misc.Unsafe;
import sun.net.www.http.FetchClient;
import sun.net.www.http.HttpClient;
import sun.net.www.protocol.http.HttpCallerInfo;

/** The working half of an HttpsURLConnection whose TLS is the browser's, and hidden from a page. */
public final class FetchDelegate extends DelegateHttpsURLConnection {
    private static final String HIDDEN = "the browser has checked the server's certificate, and does not show it";

    /** The JDK drops its client once a response without a body has come. */
    private boolean isFetched;

    private FetchDelegate(URL url, Proxy proxy, Handler handler, HttpsURLConnectionImpl outer) throws IOException {
        super(url, proxy, handler, outer);
    }

    static URLConnection open(Handler handler, URL url, Proxy proxy) throws IOException {
        HttpsURLConnectionImpl outer = new HttpsURLConnectionImpl(url, proxy, handler);
        Unsafe unsafe = Unsafe.getUnsafe();
        long field = unsafe.objectFieldOffset(HttpsURLConnectionImpl.class, "delegate");
        unsafe.putReference(outer, field, new FetchDelegate(url, proxy, handler, outer));
        return outer;
    }

    @Override
    protected HttpClient getNewHttpClient(URL url, Proxy proxy, int timeout) throws IOException {
        return getNewHttpClient(url, proxy, timeout, true);
    }

    @Override
    protected HttpClient getNewHttpClient(URL url, Proxy proxy, int timeout, boolean useCache) throws IOException {
        isFetched = FetchClient.serves(url, proxy);
        return isFetched ? new FetchClient(this, url) : super.getNewHttpClient(url, proxy, timeout, useCache);
    }

    @Override
    public void connect() throws IOException {
        if (connected) return;
        plainConnect();
        if (cachedResponse != null || isFetched) return;
        if (!http.isCachedConnection() && http.needsTunneling()) doTunneling();
        http.afterConnect();
    }

    @Override
    public String getCipherSuite() {
        // What an SSLSession says when it has no cipher suite to tell of.
        return isFetched ? "SSL_NULL_WITH_NULL_NULL" : super.getCipherSuite();
    }

    @Override
    public Certificate[] getLocalCertificates() {
        return isFetched ? null : super.getLocalCertificates();
    }

    @Override
    Principal getLocalPrincipal() {
        return isFetched ? null : super.getLocalPrincipal();
    }

    @Override
    public Certificate[] getServerCertificates() throws SSLPeerUnverifiedException {
        if (isFetched) throw new SSLPeerUnverifiedException(HIDDEN);
        return super.getServerCertificates();
    }

    @Override
    Principal getPeerPrincipal() throws SSLPeerUnverifiedException {
        if (isFetched) throw new SSLPeerUnverifiedException(HIDDEN);
        return super.getPeerPrincipal();
    }

    @Override
    SSLSession getSSLSession() {
        return isFetched ? null : super.getSSLSession();
    }

    // Where a release has these two, they would ask for the certificate, to bind a Kerberos ticket to it.
    protected HttpCallerInfo getHttpCallerInfo(URL url, Authenticator authenticator) {
        return new HttpCallerInfo(url, authenticator);
    }

    protected HttpCallerInfo getHttpCallerInfo(URL url, String proxy, int port, Authenticator authenticator) {
        return new HttpCallerInfo(url, proxy, port, authenticator);
    }
}
