// test: {"modes": ["interpreted"], "flags": ["-Xmx160m"]}
import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.zip.CRC32;

/** Reads and writes that leave the VM's thread, while another thread makes the arrays move. */
public class LargeTransfers {
    static final int SIZE = 9_000_001;

    static long crc(byte[] bytes) { var crc = new CRC32(); crc.update(bytes); return crc.getValue(); }

    static ByteBuffer direct(byte[] bytes) { return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip(); }

    public static void main(String[] args) throws Exception {
        byte[] data = new byte[SIZE];
        for (int i = 0; i < 1021; i++) data[i] = (byte) (i * i >> 3);
        for (int n = 1021; n < SIZE; n *= 2) System.arraycopy(data, 0, data, n, Math.min(n, SIZE - n));
        var mover = new Thread(() -> { try { for (; ; ) { Thread.sleep(5); System.gc(); } } catch (InterruptedException e) { } });
        mover.start();

        try (var out = new FileOutputStream("a")) {
            out.write(1);
            out.write(data, 1, SIZE - 1);
            out.write(2);
            System.out.println("position " + out.getChannel().position());
        }
        try (var in = new FileInputStream("a")) {
            byte[] back = new byte[SIZE + 100];
            System.out.println(in.read() + " " + in.readNBytes(back, 3, SIZE + 50) + " " + crc(back) + " " + in.read(back) + " " + in.getChannel().position());
        }
        try (var file = new RandomAccessFile("b", "rwd"); FileChannel channel = file.getChannel()) {
            file.seek(5);
            file.write(data, 0, 10);
            System.out.println(channel.write(new ByteBuffer[] {direct(new byte[] {7}), direct(data)}) + " " + channel.write(direct(data), 3) + " " + channel.position());
            ByteBuffer[] parts = {ByteBuffer.allocateDirect(2), ByteBuffer.allocateDirect(SIZE + 100), ByteBuffer.allocateDirect(2)};
            System.out.println(channel.position(1).read(parts) + " " + channel.position() + " " + channel.read(parts[1].clear(), 20) + " " + channel.read(parts[1].clear()));
            var mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 100);
            mapped.put(0, (byte) 9);
            mapped.force();
        }
        System.out.println(crc(Files.readAllBytes(Path.of("b"))));
        try (var full = new FileOutputStream("/dev/full")) {
            full.write(data);
        } catch (IOException e) {
            System.out.println(e);
        }
        mover.interrupt();
    }
}
