// test: {"modes": ["default", "stress"]}
import java.io.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** What the VM asks of user-defined loaders, when, and what it does with their answers (JVMS 5.3). */
public class LoadingProtocol {
    static final String PREFIX = "LoadingProtocol$";

    public interface Marker {}
    public static class Base {}
    public static class Leaf extends Base implements Marker, Serializable {}
    public static class Unused {}
    public static class Failure extends RuntimeException {}
    public static class Client implements Supplier<Object> {
        Unused unused;
        public Object get() {
            Object none = null;
            if (none instanceof Unused) return (Unused) none;
            return new Leaf[1][0].getClass().getSimpleName();
        }
    }
    public static class Catcher implements Supplier<Object> {
        static Base widen(Leaf leaf) { return leaf; }
        public Object get() { try { return "verified"; } catch (Failure e) { return e; } }
    }
    public static class Holder implements Supplier<Object> {
        static final Object KEPT = new Leaf();
        public Object get() { return (Supplier<Object>) () -> "lambda " + KEPT.getClass().getSimpleName(); }
    }
    public static class Thrower implements Supplier<Object> { public Object get() { return new Error(); } }

    static byte[] bytesOf(String name) {
        try (InputStream in = LoadingProtocol.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    interface Answer { Class<?> give(Loader loader, String name) throws ClassNotFoundException; }

    static class Loader extends ClassLoader {
        final List<String> log = Collections.synchronizedList(new ArrayList<>());
        volatile Answer forLeaf = Loader::define;

        Loader() { super("probe", null); }

        Class<?> define(String name) { return define(name, bytesOf(name)); }
        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }
        Class<?> define(String name, byte[] bytes, int offset, int length) { return defineClass(name, bytes, offset, length); }
        Class<?> define(ByteBuffer buffer) { return defineClass(null, buffer, null); }
        Class<?> known(String name) { return findLoadedClass(name); }

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.startsWith(PREFIX)) return Class.forName(name, false, null);
            log.add(name.substring(PREFIX.length()) + (Thread.holdsLock(this) ? " locked" : ""));
            return name.endsWith("Leaf") ? forLeaf.give(this, name) : define(name);
        }

        Supplier<?> make(String name) throws Exception {
            return (Supplier<?>) Class.forName(PREFIX + name, true, this).getConstructor().newInstance();
        }
    }

    static class Parallel extends ClassLoader {
        static { registerAsParallelCapable(); }
        final CyclicBarrier barrier = new CyclicBarrier(2);
        Parallel() { super(null); }

        @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
            if (!name.startsWith(PREFIX)) return super.loadClass(name);
            try {
                barrier.await();
            } catch (InterruptedException | BrokenBarrierException e) {
                throw new ClassNotFoundException(name, e);
            }
            synchronized (barrier) {
                Class<?> known = findLoadedClass(name);
                return known != null ? known : defineClass(name, bytesOf(name), 0, bytesOf(name).length);
            }
        }
    }

    static void attempt(Callable<?> action) {
        String text;
        try {
            text = String.valueOf(action.call());
        } catch (Throwable e) {
            text = e + " <- " + e.getCause();
        }
        System.out.println(text.replaceAll("@\\p{XDigit}+| \\(.* is in .*\\)", ""));
    }

    static void answers() throws Exception {
        List<Answer> answers = List.of(Loader::define, (loader, name) -> null, (loader, name) -> String.class, (loader, name) -> int.class,
            (loader, name) -> Leaf.class, (loader, name) -> { throw new ClassNotFoundException("refused"); },
            (loader, name) -> { throw new IllegalStateException("broken"); }, (loader, name) -> { throw new LinkageError("own"); },
            (loader, name) -> { loader.define(name); return Leaf.class; });
        for (Answer answer : answers) {
            Loader loader = new Loader();
            loader.forLeaf = answer;
            Supplier<?> client = loader.make("Client");
            attempt(client::get);
            loader.forLeaf = Loader::define;
            attempt(client::get);
            attempt(() -> loader.log + " " + loader.known(PREFIX + "Leaf") + " " + loader.known("[L" + PREFIX + "Leaf;"));
            Loader other = new Loader();
            other.forLeaf = answer;
            attempt(() -> Class.forName(PREFIX + "Leaf", false, other));
        }
        Loader loader = new Loader();
        attempt(() -> loader.make("Catcher").get() + " " + new TreeSet<>(loader.log) + " " + loader.known("java.lang.Object") + " " + loader.known("java.util.List"));
    }

    static void definitions() {
        byte[] bytes = bytesOf(PREFIX + "Base");
        Loader loader = new Loader();
        attempt(() -> loader.define(null, bytes));
        attempt(() -> loader.define(null, bytes));
        attempt(() -> new Loader().define(PREFIX + "Base", bytes, 1, bytes.length));
        attempt(() -> new Loader().define(PREFIX + "Base", bytes, 0, -1));
        attempt(() -> new Loader().define(PREFIX + "Base", bytes, 0, 0));
        attempt(() -> new Loader().define(PREFIX + "Base", null, 0, 0));
        attempt(() -> new Loader().define(ByteBuffer.allocateDirect(bytes.length + 3).position(3).put(bytes).position(3)));
        attempt(() -> new Loader().define(null, bytesOf("/java/util/BitSet")).getName());
        attempt(() -> loader.known("") + " " + loader.known(".int") + " " + loader.known("int") + " " + loader.known("[I") + " " + loader.known(null));
    }

    static void contention() throws Exception {
        Parallel loader = new Parallel();
        FutureTask<Class<?>> other = new FutureTask<>(() -> Class.forName(PREFIX + "Base", false, loader));
        new Thread(other).start();
        attempt(() -> Class.forName(PREFIX + "Base", false, loader) == other.get());
    }

    interface Anchor { Object of(Loader loader) throws Exception; }
    static Object anchored;

    static boolean collects(Reference<?> reference) {
        for (int i = 0; i < 3 && !reference.refersTo(null); i++) System.gc();
        return reference.refersTo(null);
    }

    static Reference<?> anchor(Anchor anchor) throws Exception {
        Loader loader = new Loader();
        anchored = anchor.of(loader);
        return new WeakReference<>(loader);
    }

    /** JLS 12.7 */
    static void unloading() throws Exception {
        List<Anchor> anchors = List.of(loader -> loader.define(PREFIX + "Base"), loader -> loader.make("Holder"), loader -> loader.make("Holder").get(),
            loader -> Array.newInstance(loader.define(PREFIX + "Base"), 0, 0), loader -> loader.make("Thrower").get(),
            loader -> MethodHandles.publicLookup().findConstructor(loader.define(PREFIX + "Base"), MethodType.methodType(void.class)),
            loader -> Proxy.newProxyInstance(loader, new Class<?>[] {loader.define(PREFIX + "Marker")}, (proxy, method, args) -> null),
            loader -> {
                Loader initiating = new Loader();
                Class<?> leaf = loader.define(PREFIX + "Leaf");
                initiating.forLeaf = (self, name) -> leaf;
                Class.forName(PREFIX + "Leaf", false, initiating);
                initiating.forLeaf = null;
                return initiating;
            });
        for (Anchor anchor : anchors) {
            Reference<?> loader = anchor(anchor);
            boolean whileAnchored = collects(loader);
            anchored = null;
            System.out.println(whileAnchored + " " + collects(loader));
        }
        System.out.println(collects(hidden()) + " " + collects(hidden(MethodHandles.Lookup.ClassOption.STRONG)));
    }

    static Reference<?> hidden(MethodHandles.Lookup.ClassOption... options) throws Exception {
        return new WeakReference<>(MethodHandles.lookup().defineHiddenClass(bytesOf(PREFIX + "Base"), true, options).lookupClass());
    }

    public static void main(String[] args) throws Exception {
        answers();
        definitions();
        contention();
        unloading();
    }
}
