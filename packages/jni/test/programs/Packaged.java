import com.github.luben.zstd.*;
import com.sun.jna.*;
import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import net.jpountz.lz4.*;
import net.jpountz.xxhash.XXHashFactory;

/** Debian's builds of lz4-java, zstd-jni and JNA. */
public class Packaged {
    public interface Libc extends Library {
        interface Order extends Callback { int invoke(Pointer a, Pointer b); }

        void qsort(int[] values, long count, long size, Order order);
        int snprintf(byte[] buffer, long size, String format, Object... args);
        int chdir(String path) throws LastErrorException;
    }

    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    public static void main(String[] args) throws Exception {
        byte[] data = Arrays.toString(new Random(7).ints(50_000, 0, 40).toArray()).getBytes();

        LZ4Factory lz4 = LZ4Factory.nativeInstance();
        byte[] packed = lz4.highCompressor().compress(data);
        ByteBuffer unpacked = ByteBuffer.allocateDirect(data.length);
        lz4.safeDecompressor().decompress(ByteBuffer.wrap(packed), unpacked);
        show(lz4, packed.length, unpacked.flip().equals(ByteBuffer.wrap(data)), XXHashFactory.nativeInstance().hash64().hash(data, 0, data.length, 1));

        var bytes = new ByteArrayOutputStream();
        try (var out = new ZstdOutputStream(bytes, 5)) { out.write(data); }
        try (var in = new ZstdInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            show(bytes.size(), Arrays.equals(data, in.readAllBytes()));
        }
        try { Zstd.decompress(data, 100); } catch (ZstdException e) { show(e); }

        Libc libc = Native.load("c", Libc.class);
        int[] values = {3, -1, 4, 1, -5, 9};
        libc.qsort(values, values.length, 4, (a, b) -> b.getInt(0) - a.getInt(0));
        byte[] text = new byte[40];
        libc.snprintf(text, text.length, "%s %d %.1f", "JNA", 5, 0.25);
        show(values, Native.toString(text));
        try { libc.chdir("/no/such/folder"); } catch (LastErrorException e) { show(e.getErrorCode()); }
    }
}
