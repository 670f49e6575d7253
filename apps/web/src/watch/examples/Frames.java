public class Frames {
    public static void main(String[] args) {
        int n = 3;
        long product = factorial(n);
        try {
            product = product / (n - 3);
        } catch (ArithmeticException e) {
            product = -product;
        }
        System.out.println(product);
    }

    static long factorial(int n) {
        if (n <= 1) return 1;
        return n * factorial(n - 1);
    }
}
