import java.nio.ByteBuffer;
import java.security.*;
import java.util.*;
import java.util.function.LongSupplier;
import java.util.zip.CRC32;

/** Buffers, digests and encodings. */
public class Bytes implements LongSupplier {
    final ByteBuffer heap = ByteBuffer.allocate(1 << 20), direct = ByteBuffer.allocateDirect(1 << 20);

    static long roundTrip(ByteBuffer buffer) {
        buffer.clear();
        for (int i = 0; buffer.remaining() >= 16; i++) buffer.putInt(i).putLong(i * 31L).putShort((short) i).putChar('x');
        long sum = 0;
        for (buffer.flip(); buffer.hasRemaining(); ) sum += buffer.getInt() + buffer.getLong() + buffer.getShort() + buffer.getChar();
        return sum;
    }

    public long getAsLong() {
        long sum = 0;
        for (int i = 0; i < 8; i++) sum += roundTrip(heap) + roundTrip(direct);
        CRC32 crc = new CRC32();
        byte[] decoded = Base64.getDecoder().decode(Base64.getEncoder().encode(heap.array()));
        crc.update(decoded);
        try {
            for (String name : List.of("MD5", "SHA-256")) sum += Arrays.hashCode(MessageDigest.getInstance(name).digest(decoded));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
        return sum + crc.getValue();
    }
}
