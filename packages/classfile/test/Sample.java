import java.util.List;

public sealed interface Sample permits Sample.Point {
    long BIG = 1L << 40;
    double HALF = 0.5;
    String TEXT = "nul\0 \u00e9 \ud83d\ude00";

    @Deprecated
    record Point(int x, List<String> names) implements Sample {
        int choose(int key) throws Exception {
            class Local {}
            switch (key) { case 1, 2, 3: key += 1000; break; default: key = -200; }
            switch (key) { case -7: return 1; case 900: return new long[2][3].length; }
            try {
                Runnable task = () -> names.add("x" + x);
                task.run();
            } catch (IllegalStateException e) {
                return new Local().hashCode();
            }
            return new byte[key].length;
        }
    }
}
