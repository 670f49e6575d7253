// test: {"minJdk": 21, "flags": ["--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED", "-Xmx16m", "-XX:+UseSerialGC"], "javac": ["--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED"]}
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/** A yield throws when the heap has no room for the frames, and loses none of them. */
public class NoRoomToFreeze {
    static final ContinuationScope SCOPE = new ContinuationScope("scope");
    static Object[] ballast;
    static boolean wasRefused;

    static void fillHeap() {
        try {
            while (true) ballast = new Object[] {ballast, new long[500]};
        } catch (OutOfMemoryError full) {
            // A little room is left, but not enough.
        }
    }

    static int descend(int depth) {
        if (depth > 0) return descend(depth - 1) + depth;
        fillHeap();
        try {
            // The frames take far more than the collector may have kept in hand.
            Continuation.yield(SCOPE);
        } catch (OutOfMemoryError e) {
            wasRefused = true;
        }
        ballast = null;
        Continuation.yield(SCOPE);
        return 0;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread deep = new Thread(null, () -> {
            new Continuation(SCOPE, () -> Continuation.yield(SCOPE)).run();
            Continuation continuation = new Continuation(SCOPE, () -> System.out.println(descend(50_000)));
            continuation.run();
            System.out.println(wasRefused + " " + continuation.isDone());
            continuation.run();
        }, "deep", 64 << 20);
        deep.start();
        deep.join();
    }
}
