/** Spends its time in a counted loop that is inlined, and in a native method. Then it ends as it is told to. */
public class Busy {
    static int sink;

    static int mix(int x) {
        for (int i = 0; i < 20_000; i++) x = x * 31 + (x >>> 7);
        return x;
    }

    static void compute(long milliseconds) {
        for (long end = System.nanoTime() + milliseconds * 1_000_000; System.nanoTime() < end; ) sink += mix(sink + 1);
    }

    static void checksum(long milliseconds) {
        byte[] bytes = new byte[2_000_000];
        for (long end = System.nanoTime() + milliseconds * 1_000_000; System.nanoTime() < end; ) new java.util.zip.CRC32().update(bytes);
    }

    public static void main(String[] args) throws Exception {
        long milliseconds = Long.parseLong(args[1]);
        compute(milliseconds);
        checksum(milliseconds);
        switch (args[0]) {
            case "exit" -> System.exit(3);
            case "halt" -> Runtime.getRuntime().halt(4);
            case "throw" -> throw new IllegalStateException();
            case "wait" -> { System.out.println("ready"); Thread.sleep(1_000_000); }
            default -> { }
        }
    }
}
