import java.util.function.LongSupplier;

/** Calls that cannot all be inlined. */
public class Recursion implements LongSupplier {
    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    static int queens(int size, int row, boolean[] columns, boolean[] rising, boolean[] falling) {
        if (row == size) return 1;
        int count = 0;
        for (int column = 0; column < size; column++) {
            int up = row + column, down = row - column + size;
            if (columns[column] || rising[up] || falling[down]) continue;
            columns[column] = rising[up] = falling[down] = true;
            count += queens(size, row + 1, columns, rising, falling);
            columns[column] = rising[up] = falling[down] = false;
        }
        return count;
    }

    public long getAsLong() {
        return fibonacci(32) + queens(10, 0, new boolean[10], new boolean[20], new boolean[20]);
    }
}
