// test: {"modes": ["default", "compiled"]}
import java.io.*;
import java.lang.invoke.*;
import java.util.concurrent.*;
import java.util.function.*;

/** What initializes a class and what does not, in which order, and who waits meanwhile (JVMS 5.5). */
public class InitializationRules {
    interface Action { Object run() throws Throwable; }

    static int note(String text) { System.out.print(text + " "); return 1; }

    static void attempt(Action action) {
        try {
            System.out.println("-> " + action.run());
        } catch (Throwable e) {
            System.out.println("-> " + e + " <- " + e.getCause());
        }
    }

    interface Plain { int P = note("Plain"); }
    interface Top { int T = note("Top"); default void top() {} }
    interface Middle extends Top, Plain { int M = note("Middle"); }
    interface Secretive { int S = note("Secretive"); private void hidden() {} }
    interface Utility extends Secretive { int U = note("Utility"); static int help() { return 2; } }
    static class Parent { static int inherited = note("Parent"); static int get() { return 3; } }
    static class Child extends Parent implements Middle, Secretive { static final String CONSTANT = "constant"; static { note("Child"); } }

    static class ByField { static int value = note("ByField"); }
    static class ByVarHandle { static int value = note("ByVarHandle"); }
    static class ByGetter { static int value = note("ByGetter"); }
    static class ByConstructor { static { note("ByConstructor"); } }
    static class ByReference { static { note("ByReference"); } static int get() { return 4; } }
    static class ByStream implements Serializable { static { note("ByStream"); } }
    interface ByLambda { int L = note("ByLambda"); void run(); default void other() {} }

    static class Egg { static int early = 1; static int seen = Hen.value; static int late = 2; }
    static class Hen { static int value = Egg.early * 10 + Egg.late; }
    static class Outer { static final Object MADE = new Sub(); static { note("Outer"); } }
    static class Sub extends Outer { static { note("Sub"); } }

    static Escaping escaped;
    static class Escaping {
        static int value;
        static { escaped = new Escaping(); for (int i = 0; i < 20_000; i++) escaped.read(); if (value == 0) throw new IllegalStateException("late"); }
        int read() { return value; }
        int own() { return 5; }
    }

    static class Endless { static int value = down(); static int down() { return down() + 1; } }

    static final CountDownLatch STARTED = new CountDownLatch(1);
    static volatile IntSupplier leaked;
    static volatile MethodHandle leakedHandle;
    static class Slow implements IntSupplier {
        static int value;
        static int get() { return value; }
        public int getAsInt() { return get(); }
        static {
            try {
                leaked = new Slow();
                leakedHandle = MethodHandles.lookup().findStatic(Slow.class, "get", MethodType.methodType(int.class));
                for (int i = 0; i < 20_000; i++) leaked.getAsInt();
                leakedHandle.invoke();
                STARTED.countDown();
                Thread.sleep(200);
            } catch (Throwable e) {
                throw new Error(e);
            }
            value = 6;
        }
    }

    static void contention() throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        Future<?> initializer = pool.submit(() -> Slow.value);
        STARTED.await();
        Future<?> direct = pool.submit(leaked::getAsInt);
        Future<?> handle = pool.submit(() -> { try { return leakedHandle.invoke(); } catch (Throwable e) { return e; } });
        Thread.currentThread().interrupt();
        attempt(() -> Slow.value + " " + Thread.interrupted() + " " + initializer.get() + " " + direct.get() + " " + handle.get());
        pool.shutdown();
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        attempt(() -> Child.CONSTANT + new Child[1].length + Child.class.getDeclaredFields().length + ((Object) args instanceof Child));
        attempt(() -> Class.forName("[LInitializationRules$Child;"));
        attempt(() -> Child.inherited + Child.get());
        attempt(() -> Utility.help());
        attempt(() -> new Child().getClass());
        attempt(() -> Child.M);
        attempt(() -> { var field = ByField.class.getDeclaredField("value"); note("found"); return field.get(null); });
        attempt(() -> { VarHandle handle = lookup.findStaticVarHandle(ByVarHandle.class, "value", int.class); note("found"); return handle.get(); });
        attempt(() -> { MethodHandle handle = lookup.findStaticGetter(ByGetter.class, "value", int.class); note("found"); return handle.invoke(); });
        attempt(() -> { MethodHandle handle = lookup.findConstructor(ByConstructor.class, MethodType.methodType(void.class)); note("found"); return handle.invoke() != null; });
        attempt(() -> { IntSupplier supplier = ByReference::get; note("linked"); return supplier.getAsInt(); });
        attempt(() -> ObjectStreamClass.lookup(ByStream.class).getSerialVersionUID());
        attempt(() -> ((ByLambda) () -> {}) != null);
        attempt(() -> Egg.seen);
        attempt(() -> new Sub().getClass());
        attempt(() -> Escaping.value);
        attempt(() -> escaped.own());
        attempt(() -> escaped.read());
        attempt(() -> lookup.ensureInitialized(Escaping.class));
        attempt(() -> Endless.value);
        attempt(() -> Endless.value);
        contention();
    }
}
