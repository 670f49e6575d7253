// test: {"modes": ["default", "compiled"]}
import static java.net.StandardSocketOptions.*;
import static jdk.net.ExtendedSocketOptions.*;

import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

/** The options of sockets, scattering and gathering, and multicast on the loopback interface. */
public class SocketOptions {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

    static <T> void set(NetworkChannel channel, SocketOption<T> option, T value) throws Exception {
        System.out.println(option + " " + channel.setOption(option, value).getOption(option));
    }

    static ByteBuffer[] buffers(int first, int second) {
        return new ByteBuffer[] {ByteBuffer.allocate(first), ByteBuffer.allocate(second)};
    }

    static void streams() throws Exception {
        try (var server = ServerSocketChannel.open().bind(ANY_PORT); var client = SocketChannel.open(server.getLocalAddress()); var peer = server.accept()) {
            set(client, TCP_NODELAY, true);
            set(client, TCP_KEEPIDLE, 30);
            set(client, TCP_KEEPINTERVAL, 7);
            set(client, TCP_KEEPCOUNT, 3);
            set(client, SO_LINGER, 5);
            System.out.println(client.write(buffers(2, 3)) + " " + peer.read(buffers(4, 4)));
            peer.socket().setOOBInline(true);
            client.socket().sendUrgentData(9);
            System.out.println("urgent " + peer.socket().getInputStream().read());
        }
        var address = UnixDomainSocketAddress.of("s");
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address); var client = SocketChannel.open(address)) {
            System.out.println("own peer " + client.getOption(SO_PEERCRED).user().getName().equals(System.getProperty("user.name")));
        }
    }

    static void datagrams() throws Exception {
        try (var first = DatagramChannel.open().bind(ANY_PORT); var second = DatagramChannel.open().bind(ANY_PORT)) {
            set(first, SO_BROADCAST, true);
            first.connect(second.getLocalAddress());
            second.connect(first.getLocalAddress());
            System.out.println(first.write(buffers(2, 3)) + " " + second.read(buffers(1, 2)));
        }
    }

    static DatagramChannel member(InetAddress group, int port) throws Exception {
        return DatagramChannel.open(StandardProtocolFamily.INET).setOption(SO_REUSEPORT, true).bind(new InetSocketAddress(group, port));
    }

    static int receive(DatagramChannel channel) throws Exception {
        var buffer = ByteBuffer.allocate(9);
        channel.receive(buffer);
        return buffer.position();
    }

    static void multicast() throws Exception {
        var loopback = NetworkInterface.getByInetAddress(LOOPBACK);
        var group = InetAddress.getByName("239.1.2.3");
        try (var channel = member(group, 0); var witness = member(group, channel.socket().getLocalPort()); var sender = DatagramChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT)) {
            set(sender, IP_MULTICAST_IF, loopback);
            set(sender, IP_MULTICAST_TTL, 0);
            var key = channel.join(group, loopback).block(LOOPBACK);
            witness.join(group, loopback);
            sender.send(ByteBuffer.allocate(1), channel.getLocalAddress());
            // Once the witness has it, the other has turned it away.
            System.out.println("witnessed " + receive(witness));
            key.unblock(LOOPBACK);
            sender.send(ByteBuffer.allocate(2), channel.getLocalAddress());
            System.out.println("unblocked " + receive(channel) + " " + loopback.isUp());
            key.drop();
        }
    }

    public static void main(String[] args) throws Exception {
        streams();
        datagrams();
        multicast();
    }
}
