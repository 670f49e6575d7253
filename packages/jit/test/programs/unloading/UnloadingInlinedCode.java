// test: {"flags": ["-XX:CompileThreshold=30", "-Xbatch"]}
// Without -Xbatch, a compilation under way in HotSpot can keep the class alive.
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;

/** Compiled code does not keep alive the classes that it has inlined, nor their constants. */
public class UnloadingInlinedCode {
  public static class Plugin implements IntSupplier {
    static final Object[] CONSTANT = {Plugin.class};
    static int calls;

    public int getAsInt() {
      return ++calls + CONSTANT.length + (CONSTANT[0] == getClass() ? 1 : 0);
    }
  }

  static class Loader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  static Class<?> lastClass;

  static int call(IntSupplier plugin) {
    int result = plugin.getAsInt();
    lastClass = plugin.getClass();
    return result;
  }

  static WeakReference<Object> use(byte[] bytes) throws Exception {
    Loader loader = new Loader();
    IntSupplier plugin = (IntSupplier) loader.define(bytes).getConstructor().newInstance();
    long sum = 0;
    for (int i = 0; i < 5000; i++) sum += call(plugin);
    System.out.println(sum);
    lastClass = null;
    return new WeakReference<>(loader);
  }

  public static void main(String[] args) throws Exception {
    byte[] bytes;
    try (InputStream in = UnloadingInlinedCode.class.getResourceAsStream("UnloadingInlinedCode$Plugin.class")) {
      bytes = in.readAllBytes();
    }
    for (int round = 0; round < 3; round++) {
      WeakReference<Object> loader = use(bytes);
      for (int tries = 0; tries < 5 && loader.get() != null; tries++) System.gc();
      System.out.println(loader.get() == null ? "unloaded" : "still loaded");
    }
  }
}
