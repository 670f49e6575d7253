// test: {"flags": ["-Xmx32m"], "modes": ["compiled"], "minJdk": 25}
/** An array that does not fit fails, even if only its length is used. */
public class UnusedArrays {
    static int lengthOfNew(int length) {
        return new long[length].length;
    }

    public static void main(String[] args) {
        for (int length : new int[] {1, 1000, 1 << 24}) {
            try {
                System.out.println(lengthOfNew(length));
            } catch (OutOfMemoryError e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
