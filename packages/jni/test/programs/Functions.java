import static java.nio.file.StandardOpenOption.*;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** The functions of a JNIEnv, in a library that neither starts threads nor waits. */
public class Functions {
    static class Registered { static native int twice(int value); }

    boolean z; byte b; char c; short s; int i; long j; float f; double d;
    static boolean sz; static byte sb; static char sc; static short ss; static int si; static long sj; static float sf; static double sd;

    boolean own(boolean v) { return v; }
    byte own(byte v) { return v; }
    char own(char v) { return v; }
    short own(short v) { return v; }
    int own(int v) { return v; }
    long own(long v) { return v; }
    float own(float v) { return v; }
    double own(double v) { return v; }
    static boolean shared(boolean v) { return !v; }
    static byte shared(byte v) { return --v; }
    static char shared(char v) { return --v; }
    static short shared(short v) { return --v; }
    static int shared(int v) { return --v; }
    static long shared(long v) { return --v; }
    static float shared(float v) { return --v; }
    static double shared(double v) { return --v; }

    static native boolean[] throughBoolean(Object object, boolean value);
    static native byte[] throughByte(Object object, byte value);
    static native char[] throughChar(Object object, char value);
    static native short[] throughShort(Object object, short value);
    static native int[] throughInt(Object object, int value);
    static native long[] throughLong(Object object, long value);
    static native float[] throughFloat(Object object, float value);
    static native double[] throughDouble(Object object, double value);
    static native boolean echoBoolean(boolean value);
    public static native byte echoByte(byte value);
    static native char echoChar(char value);
    static native short echoShort(short value);
    native int echoInt(int value);
    public static native long echoLong(long value);
    static native float echoFloat(float value);
    static native double echoDouble(double value);
    public static native int over_loaded(int[] a, String b);
    public static native int over_loaded();
    static native void unregister(Class<?> type);
    static native String many(int a, double b, long c, float d, int e, double f, long g, float h, int i, double j, long k,
            float l, int m, double n, long o, float p, int q, double r, long s, float t, String u);
    public static native String[] strings(String text);
    static native void fail(int how) throws Exception;
    static native void describe(Runnable action);
    static native String classes(Object method, Object field, Thread thread);
    static native Object construct(Class<?> type, String text);
    static native String churn(int rounds);
    static native long reference(Object object, boolean isWeak);
    static native Object referent(long reference);
    static native void lock(Object object);
    static native void unlock(Object object);
    static native void call(Runnable action);
    static native ByteBuffer allocate(int size);
    static native String capitalize(ByteBuffer buffer);

    static String join(int a, double b, long c, float d, int e, double f, long g, float h, int i, double j, long k,
            float l, int m, double n, long o, float p, int q, double r, long s, float t, String u) {
        return List.of(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u).toString();
    }

    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    public static void load(String name) { System.loadLibrary(name); }

    static void recurse() { call(Functions::recurse); }

    public static void main(String[] args) throws Exception {
        Path path = Files.writeString(Path.of("mapped"), "mapped file");
        FileChannel file = FileChannel.open(path, READ, WRITE);
        ByteBuffer early = ByteBuffer.allocateDirect(5).put("early".getBytes());
        ByteBuffer sharedEarly = file.map(FileChannel.MapMode.READ_WRITE, 0, 6);
        ByteBuffer privateEarly = file.map(FileChannel.MapMode.PRIVATE, 7, 4);
        load("functions");
        values();
        failures();
        references();
        threads();

        ByteBuffer inC = allocate(4).put("heap".getBytes());
        show(capitalize(early), capitalize(sharedEarly), capitalize(privateEarly), capitalize(inC), capitalize(ByteBuffer.allocate(1)));
        show(early.get(0), privateEarly.get(0), inC.getInt(0), capitalize(file.map(FileChannel.MapMode.READ_WRITE, 2, 4)));
        file.write(inC.flip(), 11);
        show(Files.readString(path));
    }

    static void values() throws Exception {
        Functions object = new Functions() {
            @Override int own(int value) { return value + 1; }
        };
        show(throughBoolean(object, true), throughByte(object, (byte) -128), throughShort(object, (short) -300));
        show(new String(throughChar(object, '\uff21')).chars().toArray(), throughInt(object, -7), throughLong(object, Long.MIN_VALUE));
        show(throughFloat(object, 0.1f), throughDouble(object, -0.0));
        show(echoBoolean(true), echoByte((byte) -1), (int) echoChar('\uffff'), echoShort((short) -2), object.echoInt(Integer.MIN_VALUE));
        show(echoLong(-1L << 53 | 1), echoFloat(Float.MIN_VALUE), echoDouble(Double.NaN), over_loaded(null, null), over_loaded());
        show(many(1, 2, 3, 4, -5, -6, -7, -8, 9, 10, 11, 12, -13, -14, -15, -16, 17, 18, 1L << 62, 0.5f, "last"));
        show(strings("plain"), strings("a\0\u00e9\u20ac\ud83d\ude00"), Arrays.hashCode(strings("\u20ac long".repeat(20_000))));
        show(classes(Functions.class.getDeclaredMethod("own", int.class), Functions.class.getDeclaredField("j"), Thread.currentThread()));
        show(construct(StringBuilder.class, "built"), Registered.twice(21));
    }

    static void failures() {
        for (int how = 0; how <= 20; how++) {
            try {
                fail(how);
            } catch (Throwable e) {
                // The releases word the first few differently.
                show(how, e.getClass(), how >= 1 && how <= 4 ? "" : e.getMessage(), Arrays.stream(e.getStackTrace()).findFirst());
            }
        }
        unregister(Registered.class);
        try { Registered.twice(1); } catch (UnsatisfiedLinkError e) { show(e); }
        describe(() -> { throw new IllegalStateException("described"); });
        try { recurse(); } catch (StackOverflowError e) { show("overflowed"); }
    }

    static void references() throws Exception {
        Object kept = new StringBuilder("kept");
        long strong = reference(new StringBuilder("strong"), false), weak = reference(kept, true), dead = reference(new int[9], true);
        show(churn(15_000));
        System.gc();
        show(referent(strong), referent(weak), referent(dead), kept);
    }

    static void threads() throws Exception {
        Object first = new Object(), second = new Object();
        synchronized (first) { lock(second); lock(first); }
        show(Thread.holdsLock(first), Thread.holdsLock(second));
        synchronized (second) { unlock(second); unlock(first); show(Thread.holdsLock(first), Thread.holdsLock(second)); }
        Thread taker = new Thread(() -> { synchronized (first) { synchronized (second) { show("both are free"); } } });
        taker.start();
        taker.join();

        // The calls end in the order in which they began, which nested calls on one stack could not.
        CountDownLatch firstIn = new CountDownLatch(1), secondIn = new CountDownLatch(1);
        Thread other = new Thread(() -> call(() -> { firstIn.countDown(); await(secondIn::await); }));
        other.start();
        firstIn.await();
        call(() -> { secondIn.countDown(); await(other::join); show("the other call has ended"); });
    }

    interface Waiting { void run() throws InterruptedException; }

    static void await(Waiting waiting) {
        try { waiting.run(); } catch (InterruptedException e) { throw new AssertionError(e); }
    }
}
