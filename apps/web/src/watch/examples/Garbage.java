import java.util.Random;

public class Garbage {
    static final Random random = new Random(1);
    static final byte[][] cache = new byte[4000][];
    static byte[] scratch;

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 1200; round++) {
            for (int i = 0; i < 600; i++) allocate();
            Thread.sleep(50);
        }
    }

    // Most objects die young. One in eight stays
    // until another takes its place.
    static void allocate() {
        scratch = new byte[random.nextInt(2000)];
        if (random.nextInt(8) > 0) return;
        cache[random.nextInt(cache.length)] = scratch;
    }
}
