// test: {"minJdk": 21, "flags": ["--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED", "-Xmx64m"], "javac": ["--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED"], "modes": ["default", "interpreted", "compiled", "stress"]}
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/** The library's own continuations: what frames keep, nesting, pinning, stack walks and errors. */
public class Continuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer"), INNER = new ContinuationScope("inner");

    static void say(Object what) {
        System.out.println(what);
    }

    static List<String> names(StackWalker walker) {
        return walker.walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList());
    }

    static long pause(long value) {
        Continuation.yield(OUTER);
        return value;
    }

    /** Each frame has operands of every kind beneath its call. */
    static String descend(int depth, long wide, double real, Object held) {
        int[] own = {depth};
        if (depth == 0) return join(held, real, own, pause(wide));
        return join(own[0], real, own, descend(depth - 1, wide * 3, real / 2, new StringBuilder("h" + depth)).hashCode() + wide) + held;
    }

    static String join(Object first, double real, int[] array, long last) {
        return first + ":" + real + ":" + array[0] + ":" + last;
    }

    static void keepsItsFrames() {
        long[] hash = new long[1];
        List<Continuation> all = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            int depth = i == 0 ? 300 : i;
            all.add(new Continuation(OUTER, () -> {
                for (int round = 0; round < 4; round++) hash[0] = descend(depth * (round % 3), 1L << 40, 1, "top").hashCode() + 31 * hash[0];
            }));
        }
        for (int round = 0; !all.get(0).isDone(); round++) {
            for (Continuation one : all) one.run();
            if (round % 2 == 0) System.gc();
        }
        say(hash[0]);
    }

    static void nests() {
        Continuation outer = new Continuation(OUTER, () -> {
            Continuation inner = new Continuation(INNER, () -> {
                Continuation.yield(INNER);
                Continuation.yield(OUTER);
                say(names(StackWalker.getInstance()));
                say(Stream.of(new Throwable().getStackTrace()).map(StackTraceElement::getMethodName).toList());
            });
            inner.run();
            say("inner yielded");
            inner.run();
            say("inner done " + inner.isDone());
        });
        say(names(outer.stackWalker()));
        outer.run();
        say(names(outer.stackWalker()));
        say(names(outer.stackWalker(Set.of(), INNER)));
        outer.run();
        say(outer.isDone() + " " + names(outer.stackWalker()));
    }

    static class Initialized {
        static {
            say(Continuation.isPinned(OUTER) + " " + Continuation.yield(OUTER));
        }
    }

    static void pins() {
        Object lock = new Object();
        Continuation pinned = new Continuation(OUTER, () -> {
            Continuation.pin();
            Continuation.pin();
            Continuation.unpin();
            say(Continuation.isPinned(OUTER) + " " + Continuation.yield(OUTER));
            new Continuation(INNER, () -> say(Continuation.isPinned(OUTER))).run();
            Continuation.unpin();
            new Initialized();
            synchronized (lock) {
                say("in a monitor " + Continuation.yield(OUTER) + " " + Thread.holdsLock(lock));
            }
            Continuation.unpin();
        }) {
            @Override
            protected void onPinned(Pinned reason) {
                say(reason);
            }
        };
        try {
            while (true) pinned.run();
        } catch (IllegalStateException e) {
            say(e.getClass() + " " + pinned.isDone() + " " + Thread.holdsLock(lock));
        }
    }

    static int overflow(int depth) {
        try {
            return overflow(depth + 1) + 1;
        } catch (StackOverflowError e) {
            return 0;
        }
    }

    static void fails() {
        Continuation failing = new Continuation(OUTER, () -> {
            say(overflow(0) > 500);
            try {
                throw new ArithmeticException("after " + pause(7));
            } finally {
                pause(0);
            }
        });
        try {
            for (int runs = 1; ; runs++) {
                failing.run();
                say("run " + runs);
            }
        } catch (ArithmeticException e) {
            say(e + " " + failing.isDone());
        }
        try {
            Continuation.yield(OUTER);
        } catch (IllegalStateException e) {
            say(e.getMessage());
        }
    }

    /** Only its frozen frame keeps it loaded. Compiled code drops even the receiver. */
    public static class Mortal implements Runnable {
        @Override
        public void run() {
            body = null;
            Continuation.yield(OUTER);
            say("its class stayed");
        }
    }

    static Runnable body;

    static WeakReference<Class<?>> defineMortal() throws Exception {
        byte[] bytes = Continuations.class.getResourceAsStream("Continuations$Mortal.class").readAllBytes();
        Class<?> type = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        body = (Runnable) type.getConstructor().newInstance();
        return new WeakReference<>(type);
    }

    static void keepsClasses() throws Exception {
        WeakReference<Class<?>> type = defineMortal();
        Continuation frozen = new Continuation(OUTER, () -> body.run());
        frozen.run();
        System.gc();
        say(type.get() != null);
        frozen.run();
    }

    public static void main(String[] args) throws Exception {
        keepsItsFrames();
        nests();
        pins();
        fails();
        keepsClasses();
    }
}
