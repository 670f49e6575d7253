import java.util.function.LongSupplier;

/** Element-wise arithmetic on arrays, of the kind that compilers vectorize. */
public class Filters implements LongSupplier {
    private static final int WIDTH = 256, HEIGHT = 64;

    @Override
    public long getAsLong() {
        float[] heat = new float[WIDTH * HEIGHT], next = new float[heat.length];
        byte[] pixels = new byte[heat.length];
        for (int i = 0; i < heat.length; i++) heat[i] = i * 31 % 251;
        long sum = 0;
        for (int round = 0; round < 300; round++) {
            for (int y = 1; y < HEIGHT - 1; y++) {
                for (int x = 1; x < WIDTH - 1; x++) {
                    int at = y * WIDTH + x;
                    next[at] = (heat[at - 1] + heat[at + 1] + heat[at - WIDTH] + heat[at + WIDTH]) / 4;
                }
            }
            float[] last = heat;
            heat = next;
            next = last;
            for (int i = 0; i < pixels.length; i++) pixels[i] ^= (byte) heat[i];
            for (byte pixel : pixels) sum += pixel & 0xff;
        }
        return sum;
    }
}
