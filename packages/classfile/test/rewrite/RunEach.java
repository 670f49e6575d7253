import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Loads the class Subject from each jar, and prints a line: what it supplies, or what it throws. */
public class RunEach {
    public static void main(String[] jars) throws Exception {
        for (String jar : jars) {
            try (var loader = new URLClassLoader(new URL[] {Path.of(jar).toUri().toURL()})) {
                var subject = (Supplier<?>) loader.loadClass("Subject").getConstructor().newInstance();
                System.out.println(subject.get());
            } catch (Throwable error) {
                System.out.println(error.toString().replace('\n', ' '));
            }
        }
    }
}
