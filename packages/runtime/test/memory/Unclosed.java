import java.io.ByteArrayOutputStream;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.function.Supplier;
import java.util.zip.*;

/** Objects that hold memory outside the heap. */
public class Unclosed {
    /** Prints how many have not been collected. */
    static void drop(String name, int count, Supplier<Object> maker) {
        List<WeakReference<Object>> all = new ArrayList<>();
        for (int i = 0; i < count; i++) all.add(new WeakReference<>(maker.get()));
        System.out.println(name + " " + all.stream().filter(one -> one.get() != null).count());
    }

    static byte[] words(int length, boolean hasRuns) {
        Random random = new Random(length + (hasRuns ? 1 : 0));
        byte[] text = new byte[length];
        String[] words = new String[300];
        for (int i = 0; i < 300; i++) words[i] = Long.toString(random.nextLong() >>> random.nextInt(60), 36) + " ";
        for (int i = 0; i < length; ) {
            if (hasRuns && random.nextInt(400) == 0) {
                int run = random.nextInt(3000);
                for (boolean isZero = random.nextBoolean(); run-- > 0 && i < length; ) text[i++] = isZero ? 0 : (byte) random.nextInt();
            }
            for (byte letter : words[random.nextInt(1 + random.nextInt(300))].getBytes()) if (i < length) text[i++] = letter;
        }
        return text;
    }

    /** Changes the level for each chunk, through a small buffer, and prints the size of the output. */
    static void alternate(String name, byte[] text, int chunk, int... levels) {
        Deflater deflater = new Deflater(levels[0]);
        deflater.setDictionary(text, 0, 500);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        byte[] buffer = new byte[64];
        for (int at = 0; at < text.length; at += chunk) {
            deflater.setLevel(levels[at / chunk % 2]);
            deflater.setInput(text, at, Math.min(chunk, text.length - at));
            while (!deflater.needsInput()) packed.write(buffer, 0, deflater.deflate(buffer));
        }
        for (deflater.finish(); !deflater.finished(); ) packed.write(buffer, 0, deflater.deflate(buffer));
        System.out.println(name + " " + packed.size() + " " + Arrays.hashCode(packed.toByteArray()));
    }

    public static void main(String[] args) {
        drop("deflaters", 800, Deflater::new);
        drop("inflaters", 4000, Inflater::new);
        drop("buffers", 70, () -> ByteBuffer.allocateDirect(16 << 20));
        byte[] text = words(200_000, true);
        alternate("stored", text, 700, 6, 0);
        alternate("fast", text, 8192, 1, 2);
    }
}
