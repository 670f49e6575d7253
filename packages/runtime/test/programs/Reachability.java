// test: {"flags": ["-Xmx32m"]}
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Soft, weak and phantom references, finalizers, cleaners, interned strings and class unloading. */
public class Reachability {
    static final Semaphore DONE = new Semaphore(0);
    static volatile Object resurrected;

    static class Mortal implements Cloneable {
        @Override @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            resurrected = this;
            DONE.release();
        }

        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    public static class Guest { }

    static class Loader extends ClassLoader {
        Class<?> define() throws Exception {
            byte[] bytes = Reachability.class.getResourceAsStream("Reachability$Guest.class").readAllBytes();
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static PhantomReference<Object> watch(Object object, ReferenceQueue<Object> queue) {
        return new PhantomReference<>(object, queue);
    }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object kept = new Object();
        Reference<Object> toKept = new WeakReference<>(kept, queue);
        Reference<Object> weak = new WeakReference<>(new Object(), queue);
        Reference<Object> soft = new SoftReference<>(new byte[1 << 20]);
        Reference<Object> interned = new WeakReference<>(("text " + args.length).intern());
        System.gc();
        System.gc();
        System.out.println(List.of(toKept.refersTo(kept), weak.refersTo(null), queue.remove() == weak, soft.get() != null,
                interned.get() == null));

        Reference<Object> phantom = watch(new Mortal(), queue);
        System.gc();
        DONE.acquire();
        System.gc();
        System.out.println("resurrected " + phantom.refersTo(resurrected) + " " + queue.poll());
        resurrected = null;
        do System.gc(); while (queue.remove(10) != phantom);
        System.out.println("finalized once " + (resurrected == null));

        new Mortal().copy();
        Cleaner.create().register(new Object(), DONE::release);
        System.gc();
        DONE.acquire(3);

        Object guest = new Loader().define().getConstructor().newInstance();
        Reference<Object> loader = new WeakReference<>(guest.getClass().getClassLoader());
        System.gc();
        System.out.println("an instance keeps its loader " + (loader.get() == guest.getClass().getClassLoader()));
        guest = null;
        System.gc();
        System.out.println("unloaded " + (loader.get() == null));

        List<byte[]> hoard = new ArrayList<>();
        try {
            while (true) hoard.add(new byte[1 << 20]);
        } catch (OutOfMemoryError e) {
            hoard = null;
            System.out.println(e + ", soft " + soft.get());
        }
        Reference.reachabilityFence(kept);
    }
}
