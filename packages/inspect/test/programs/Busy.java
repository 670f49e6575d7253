import java.io.File;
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
            case "wait" -> { System.out.println("ready"); for (;; Thread.sleep(30)) sink += mix(1); }
            // The profile that is there afterwards was written at the end.
            case "halt" -> { new File(args[1]).delete(); Runtime.getRuntime().halt(4); }
            case "throw" -> { new File(args[1]).delete(); throw new IllegalStateException(); }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
