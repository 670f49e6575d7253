import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Defines and links each class of a file in a new loader, runs none of its code, and prints a line of JSON for it. */
public class Judge extends ClassLoader {
    static final Map<String, byte[]> classPath = new HashMap<>();
    final List<String> asked = new ArrayList<>();

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        asked.add(name.replace('.', '/'));
        byte[] bytes = classPath.get(name.replace('.', '/'));
        if (bytes == null) return Class.forName(name, false, getPlatformClassLoader());
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }

    String judge(byte[] bytes) {
        try {
            Class<?> defined = defineClass(null, bytes, 0, bytes.length);
            asked.clear();
            // Looking a member up links its class first, and loads nothing else.
            MethodHandles.privateLookupIn(defined, MethodHandles.lookup()).findStaticGetter(defined, "no field", int.class);
            throw new AssertionError("the field exists");
        } catch (NoSuchFieldException linked) {
            return "{\"loaded\":[" + asked.stream().map(Judge::quote).collect(Collectors.joining(",")) + "]}";
        } catch (IllegalAccessException wrapper) {
            return refusal(wrapper.getCause());
        } catch (LinkageError | SecurityException error) {
            return refusal(error);
        }
    }

    static String refusal(Throwable error) {
        String type = error.getClass().getSimpleName();
        return "{\"error\":" + quote(type) + ",\"message\":" + quote(String.valueOf(error.getMessage())) + "}";
    }

    static String quote(String text) {
        StringBuilder out = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            if (c >= ' ' && c <= '~' && c != '"' && c != '\\') out.append(c);
            else out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
        }
        return out.append('"').toString();
    }

    static List<byte[]> read(String path) throws IOException {
        List<byte[]> items = new ArrayList<>();
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(path)))) {
            while (in.available() > 0) items.add(in.readNBytes(in.readInt()));
        }
        return items;
    }

    public static void main(String[] args) throws IOException {
        List<byte[]> entries = read(args[0]);
        for (int i = 0; i < entries.size(); i += 2) classPath.put(new String(entries.get(i), "UTF-8"), entries.get(i + 1));
        for (byte[] bytes : read(args[1])) System.out.println(new Judge().judge(bytes));
    }
}
