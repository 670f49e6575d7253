import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.BufferedInputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;

/** Loads each scenario of a file with loaders of its own, and prints what the methods run0, run1... of T do, twice. */
public class RunScenarios {
    /** Defines the classes that it has, and asks its parent for the rest. */
    static class Loader extends ClassLoader {
        final Map<String, byte[]> classes = new HashMap<>();

        Loader(String name, ClassLoader parent) {
            super(name, parent);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> known = findLoadedClass(name);
            if (known != null) return known;
            byte[] bytes = classes.get(name);
            return bytes == null ? super.loadClass(name, resolve) : defineClass(name, bytes, 0, bytes.length);
        }
    }

    static String describe(Throwable error) {
        String text = error.toString().replaceAll("@(0x)?[0-9a-f]+", "@");
        // Among conflicting default methods, resolution may pick any (JVMS 5.4.3.3).
        text = text.replaceAll("(?<=Expected static method ).* [pq]\\..*", "");
        // HotSpot words a failed selection by the path that it took.
        boolean isSelection = error instanceof AbstractMethodError || text.matches(".*IllegalAccessError(: '.*)?");
        if (isSelection || error instanceof VerifyError) text = error.getClass().getName();
        return error.getCause() == null ? text : text + " <- " + describe(error.getCause());
    }

    static String outcome(Loader loader, int index) {
        try {
            Method run = Class.forName("T", false, loader).getMethod("run" + index);
            return String.valueOf(run.invoke(null));
        } catch (InvocationTargetException e) {
            return describe(e.getCause());
        } catch (Throwable e) {
            return describe(e);
        }
    }

    public static void main(String[] args) throws Exception {
        StringBuilder out = new StringBuilder();
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(args[0])))) {
            while (in.available() > 0) {
                String name = in.readUTF();
                Loader parent = new Loader("parent", RunScenarios.class.getClassLoader());
                Loader child = new Loader("child", parent);
                for (Loader loader : new Loader[] {parent, child}) {
                    for (int left = in.readUnsignedShort(); left > 0; left--) {
                        loader.classes.put(in.readUTF().replace('/', '.'), in.readNBytes(in.readUnsignedShort()));
                    }
                }
                for (int index = 0, runs = in.readUnsignedShort(); index < runs; index++) {
                    String first = outcome(child, index);
                    String second = outcome(child, index);
                    out.append(name).append(' ').append(index).append(": ").append(first);
                    out.append(first.split(" <- ")[0].equals(second.split(" <- ")[0]) ? "" : " THEN " + second).append('\n');
                }
            }
        }
        System.out.print(out);
    }
}
