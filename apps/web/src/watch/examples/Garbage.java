import java.util.Random;

public class Garbage {
    static final byte[][] cache = new byte[4000][];
    static byte[] scratch;

    public static void main(String[] args) throws InterruptedException {
        Random random = new Random(1);
        for (int second = 1; second <= 60; second++) {
            for (int round = 0; round < 20; round++) {
                // Most objects die young. One in eight stays until another takes its place.
                for (int i = 0; i < 200; i++) {
                    scratch = new byte[random.nextInt(2000)];
                    if (i % 8 == 0) cache[random.nextInt(cache.length)] = scratch;
                }
                Thread.sleep(50);
            }
            System.out.println(second + " s");
        }
    }
}
