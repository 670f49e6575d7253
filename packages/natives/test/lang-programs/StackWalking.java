// test: {"modes": ["default", "compiled"]}
import static java.lang.StackWalker.Option.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Stack traces, StackWalker and caller sensitivity. */
public class StackWalking {
    static void print(Object value) {
        System.out.println(String.valueOf(value).replaceAll("(\\$\\d+)?/0x\\p{XDigit}+", ""));
    }

    static void attempt(Callable<?> action) {
        try {
            print(action.call());
        } catch (Throwable e) {
            for (Throwable t = e; t != null; t = t.getCause()) print(t + " " + Arrays.toString(t.getStackTrace()));
        }
    }

    static void walk() {
        for (Set<StackWalker.Option> options : List.of(Set.<StackWalker.Option>of(), Set.of(SHOW_REFLECT_FRAMES), Set.of(SHOW_HIDDEN_FRAMES))) {
            print(StackWalker.getInstance(options).walk(Stream::toList));
        }
        StackWalker.getInstance(RETAIN_CLASS_REFERENCE).forEach(frame -> print(List.of(frame.getDeclaringClass(), frame.getMethodName(),
            frame.getMethodType(), frame.getDescriptor(), frame.getByteCodeIndex(), frame.getLineNumber(), frame.isNativeMethod())));
        print(StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass());
        print(Arrays.toString(new Throwable().getStackTrace()));
    }

    static Object deep(int depth, Callable<?> action) throws Exception {
        return depth == 0 ? action.call() : deep(depth - 1, action);
    }

    static class Custom extends RuntimeException {
        Custom() { this(1); }
        Custom(int unused) {}
        @Override public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
    }

    static class Maker { final Throwable made = new Custom(); }

    static class Failing { static int value = 1 / Integer.parseInt("0"); }

    static class Walking { static int value; static { walk(); } }

    public static void main(String[] args) throws Throwable {
        walk();
        ((Runnable) StackWalking::walk).run();
        StackWalking.class.getDeclaredMethod("walk").invoke(null);
        MethodHandles.lookup().findStatic(StackWalking.class, "walk", MethodType.methodType(void.class)).invokeExact();
        Class.forName("StackWalking$Walking");
        for (int depth : new int[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 30, 300, 2000}) {
            print(deep(depth, () -> StackWalker.getInstance().walk(Stream::count) + " " + new Error().getStackTrace().length));
        }
        print(deep(40, () -> StackWalker.getInstance().walk(outer -> outer.mapToLong(frame -> StackWalker.getInstance().walk(Stream::count)).sum())));
        attempt(() -> StackWalker.getInstance().walk(frames -> frames).count());
        attempt(() -> StackWalker.getInstance().walk(Stream::findFirst).get().getDeclaringClass());
        attempt(() -> StackWalker.getInstance().walk(frames -> frames.skip(100).findFirst().get()));
        attempt(() -> { throw (Custom) new Maker().made; });
        attempt(() -> Failing.value);
        attempt(() -> Failing.value);
        attempt(() -> { System.arraycopy(args, 0, args, 0, 1); return null; });
        attempt(() -> Optional.of("x").map(Integer::parseInt));
        attempt(() -> Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, given) -> { throw new Exception(); }).hashCode());
        attempt(() -> MethodHandles.class.getMethod("lookup").invoke(null));
        print(MethodHandles.lookup().findStatic(MethodHandles.class, "lookup", MethodType.methodType(MethodHandles.Lookup.class)).invoke());
        attempt(() -> Arrays.toString(Thread.currentThread().getStackTrace()));
        if (Runtime.version().feature() >= 21) {
            Runnable task = () -> print(StackWalker.getInstance().walk(frames -> frames.limit(1).toList()));
            ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)).join();
        }
        StackTraceElement top = new Throwable().getStackTrace()[0];
        print(Arrays.asList(top.getClassLoaderName(), top.getModuleName(), top.getModuleVersion(), top.getFileName()));
        try {
            StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass();
        } catch (IllegalCallerException e) {
            print("main has no caller");
        }
    }
}
