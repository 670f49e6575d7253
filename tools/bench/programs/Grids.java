import java.util.Arrays;
import java.util.function.LongSupplier;

/** Arrays of arrays: a product of matrices, a stencil, and an edit distance. */
public class Grids implements LongSupplier {
    static final int N = 200;
    final double[][] a = new double[N][N], b = new double[N][N];
    final String left = "the quick brown fox ".repeat(60), right = "a lazy brown dog box".repeat(60);

    public Grids() {
        for (int i = 0; i < N * N; i++) {
            a[i / N][i % N] = i % 17;
            b[i / N][i % N] = i % 13;
        }
    }

    public long getAsLong() {
        double[][] c = new double[N][N];
        for (int i = 0; i < N; i++)
            for (int k = 0; k < N; k++)
                for (int j = 0; j < N; j++) c[i][j] += a[i][k] * b[k][j];
        for (int round = 0; round < 20; round++)
            for (int i = 1; i < N - 1; i++)
                for (int j = 1; j < N - 1; j++) c[i][j] = (c[i - 1][j] + c[i + 1][j] + c[i][j - 1] + c[i][j + 1]) / 4;
        int[][] distance = new int[left.length() + 1][right.length() + 1];
        Arrays.setAll(distance[0], j -> j);
        for (int i = 1; i <= left.length(); i++) {
            distance[i][0] = i;
            for (int j = 1; j <= right.length(); j++) {
                int change = distance[i - 1][j - 1] + (left.charAt(i - 1) == right.charAt(j - 1) ? 0 : 1);
                distance[i][j] = Math.min(change, Math.min(distance[i - 1][j], distance[i][j - 1]) + 1);
            }
        }
        return (long) c[N / 2][N / 2] * 10_000 + distance[left.length()][right.length()];
    }
}
