import java.util.zip.CRC32;

/** What the profiler looks at. The argument chooses. */
public class Busy {
    static volatile int phase;
    static long sink;

    static int mix(int x) {
        for (int i = 0; i < 1_000_000; i++) x = x * 31 + (x >>> 7);
        return x;
    }

    static void compute() {
        while (phase == 0) sink += mix((int) System.nanoTime());
    }

    static void checksum() {
        byte[] bytes = new byte[2_000_000];
        while (phase == 1) new CRC32().update(bytes);
    }

    static void ask() throws Exception {
        sink += Runtime.getRuntime().freeMemory();
        Thread.sleep(2);
        sink += Runtime.getRuntime().totalMemory();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "phases" -> { compute(); checksum(); }
            case "ask" -> ask();
            // A fixed amount of work, however busy the machine is.
            default -> { for (int i = 0; i < 100; i++) sink += mix(i); }
        }
        switch (args[0]) {
            case "halt" -> Runtime.getRuntime().halt(4);
            case "throw" -> throw new IllegalStateException();
            case "wait" -> { System.out.println("ready"); Thread.sleep(1_000_000); }
            default -> { }
        }
    }
}
