public class Recursion {
    public static void main(String[] args) {
        System.out.println(countDown(5));
    }

    static int countDown(int n) {
        // An odd number steps over zero.
        if (n == 0) return 0;
        return 1 + countDown(n - 2);
    }
}
