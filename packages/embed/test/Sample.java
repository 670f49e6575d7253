package demo;

import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

public class Sample {
    public static final long BIG = 1L << 60;
    public static int counter;
    public String label = "none";
    public int size = 3;

    public Sample() {}
    public Sample(String label) { this.label = label; }

    public int size() { return -size; }
    public String then(Runnable r) { return "then"; }
    public static String name() { return "a method"; }

    public static String pick(int x) { return "int"; }
    public static String pick(long x) { return "long"; }
    public static String pick(double x) { return "double"; }
    public static String pick(char x) { return "char"; }
    public static String pick(Object x) { return "Object"; }
    public static String pick(CharSequence x) { return "CharSequence"; }
    public static String pick(int[] x) { return "int[]"; }
    public static String pick(Object first, Object... rest) { return "varargs"; }
    public static String boxed(Object x) { return "Object"; }
    public static String boxed(long x) { return "long"; }
    public static String boxed(int... x) { return "int..."; }
    public static String clash(int a, Object b) { return "first"; }
    public static String clash(Object a, int b) { return "second"; }
    public static String narrow(byte b, short s, char c, float f, Long l) { return b + " " + s + " " + c + " " + f + " " + l; }
    public static Object same(Object x) { return x; }
    public static String typeOf(Object x) { return x.getClass().getName(); }
    public static Object[] cycle() { Object[] a = new Object[1]; a[0] = a; return a; }

    /** javac's choices, for the values that the test passes from JavaScript. */
    public static String[] choices() {
        return new String[] {
            pick(1), pick(1L), pick(1.5), pick("x"), pick(true), pick(new int[] {1}), pick(new Sample()), pick(1, 2), boxed(1), boxed(1.5), boxed(1, 2), boxed()
        };
    }

    public static native int add(int a, int b);
    public static native long add(long a, long b);
    public native void fill(byte[] bytes);
    public static native String missing();

    public interface Greeter {
        String greet(String name);
        long count();
        default String twice(String name) { return greet(name) + greet(name); }
    }

    public static String use(Greeter greeter) { return greeter.twice("x") + greeter.count(); }
    public static synchronized Object locked(Supplier<Object> work) { return work.get(); }

    public static String caught(Runnable work) {
        try {
            work.run();
            return "nothing";
        } catch (RuntimeException e) {
            return e + Arrays.toString(e.getStackTrace());
        }
    }

    public static void fail() { throw new IllegalStateException("outer", new java.io.IOException("inner")); }
    public static int recurse(int n) { return recurse(n + 1) + 1; }
    public static void spin() { for (;;) counter++; }
    public static void spinInBackground() { new Thread(Sample::spin).start(); }

    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.out.println(String.join("|", args) + new String(System.in.readAllBytes()) + System.getProperty("mark"));
        if (args.length == 0) throw new Error("no arguments");
        if (args[0].equals("exit")) System.exit(7);
    }
}
