// test: {"flags": ["-Xmx400m"], "modes": ["default", "interpreted", "compiled"]}
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.zip.*;

/** Work that is done in pieces gives what it would in one, while another thread has the arrays moved. */
public class LongRuns {
    static final int PIECE = 1 << 22, SIZE = 2 * PIECE + 12_345;
    static volatile boolean done;

    static long crc(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }

    static void copies(byte[] noise) {
        byte[] bytes = noise.clone();
        System.arraycopy(bytes, 0, bytes, 7, SIZE - 7);
        System.arraycopy(bytes, 1000, bytes, 3, SIZE - 1000);
        Arrays.fill(bytes, 5, PIECE + 6, (byte) 9);
        long[] longs = new long[SIZE / 8];
        Arrays.fill(longs, 1, longs.length - 1, 0x0102030405060708L);
        System.out.println(crc(bytes) + " " + Arrays.hashCode(longs));

        ByteBuffer direct = ByteBuffer.allocateDirect(SIZE).put(noise).flip();
        direct.put(11, direct, 0, SIZE - 11);
        int[] swapped = new int[SIZE / 4];
        direct.asIntBuffer().get(swapped);
        Adler32 adler = new Adler32();
        adler.update(direct);
        System.out.println(Arrays.hashCode(swapped) + " " + adler.getValue());

        Object[] objects = new Object[SIZE / 4];
        System.out.println("nulls: " + Arrays.stream(objects).allMatch(Objects::isNull));
        Arrays.fill(objects, new String("text"));
        objects[objects.length - 9] = 1;
        String[] strings = new String[objects.length];
        try {
            System.arraycopy(objects.clone(), 0, strings, 0, strings.length);
        } catch (ArrayStoreException e) {
            System.out.println("copied " + Arrays.asList(strings).indexOf(null) + " " + strings[PIECE / 4]);
        }
        int[][] matrix = new int[1500][1500];
        System.out.println(Arrays.deepHashCode(matrix) + " " + (new byte[300][300][50])[299][299].length);
    }

    static void searches() {
        for (int at : new int[] {3, PIECE - 1, PIECE, SIZE - 1}) {
            byte[] plain = new byte[SIZE];
            Arrays.fill(plain, (byte) 'a');
            byte[] marked = plain.clone();
            marked[at] = (byte) 0xe9;
            String text = new String(marked, StandardCharsets.ISO_8859_1), other = new String(plain, StandardCharsets.UTF_8);
            char[] chars = text.toCharArray();
            chars[at] = '\u20ac';
            System.out.println(List.of(
                    Arrays.mismatch(plain, marked), text.equals(other), text.equals(new String(text.toCharArray())),
                    text.indexOf('\u00e9'), text.indexOf('b'), text.indexOf("aa\u00e9"), text.indexOf("a\u00e9a"), text.hashCode(),
                    text.getBytes(StandardCharsets.UTF_8).length, new String(chars).hashCode(),
                    text.intern() == new String(marked, StandardCharsets.ISO_8859_1).intern(), text.intern() == other.intern()));
        }
    }

    static void codes(byte[] noise) throws DataFormatException {
        byte[] encoded = Base64.getEncoder().encode(noise);
        System.out.println(crc(encoded) + " " + Arrays.equals(noise, Base64.getDecoder().decode(encoded)));
        System.out.println(new BigInteger(1, noise, 0, 300_000).multiply(new BigInteger(1, noise, 9, 300)).hashCode());
        for (int level : new int[] {0, 1, 6}) {
            Deflater deflater = new Deflater(level);
            int length = level == 0 ? 3 << 20 : 400_000;
            byte[] packed = new byte[SIZE], unpacked = new byte[length];
            deflater.setInput(encoded, 1, length);
            deflater.finish();
            int size = deflater.deflate(packed);
            Inflater inflater = new Inflater();
            inflater.setInput(packed, 0, size + 5);
            System.out.println(List.of(deflater.finished(), inflater.inflate(unpacked), inflater.finished(),
                    inflater.getRemaining(), Arrays.equals(unpacked, 0, length, encoded, 1, length + 1)));
        }
    }

    static long strips(int from, int to, int[] numbers) {
        long sum = 0;
        for (int i = from; i < to; i++) sum = sum * 31 + i;
        for (int i = to; i >= from && from != Integer.MIN_VALUE; i -= 1) sum ^= sum << 3 ^ i;
        for (int i = 0; i < numbers.length; i++) numbers[i] += i;
        for (int i = numbers.length - 1; i > 0; i -= 7) sum += numbers[i];
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Thread mover = new Thread(() -> {
            while (!done) {
                System.gc();
                java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
            }
        });
        mover.start();
        byte[] noise = new byte[SIZE];
        for (int i = 0; i < SIZE; i++) noise[i] = (byte) (i * i >>> 9);
        copies(noise);
        searches();
        codes(noise);
        int[] numbers = new int[300_001];
        for (int from : new int[] {0, Integer.MAX_VALUE - 300_000, Integer.MIN_VALUE, -150_000})
            System.out.println(strips(from, from + 300_000, numbers) + " " + strips(from + 300_000, from + 1, numbers));
        done = true;
    }
}
