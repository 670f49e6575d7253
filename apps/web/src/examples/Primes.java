public class Primes {
    static int countBelow(int limit) {
        boolean[] isComposite = new boolean[limit];
        int count = 0;
        for (int n = 2; n < limit; n++) {
            if (isComposite[n]) continue;
            count++;
            for (long multiple = (long) n * n; multiple < limit; multiple += n) isComposite[(int) multiple] = true;
        }
        return count;
    }

    public static void main(String[] args) {
        for (int round = 1; round <= 5; round++) {
            long start = System.nanoTime();
            int count = countBelow(10_000_000);
            System.out.printf("%,d primes in %d ms%n", count, (System.nanoTime() - start) / 1_000_000);
        }
    }
}
