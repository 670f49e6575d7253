import java.nio.file.Files;
import java.nio.file.Path;

/** Links the classes that a file lists, runs javac with the other arguments, and prints the counters. */
public class RunCompiler {
    public static void main(String[] args) throws Exception {
        // HotSpot verifies a class before it lists its members.
        for (String name : Files.readAllLines(Path.of(args[0]))) {
            Class.forName(name, false, ClassLoader.getSystemClassLoader()).getDeclaredFields();
        }
        int status = com.sun.tools.javac.Main.compile(java.util.Arrays.copyOfRange(args, 1, args.length));
        int[] counts = (int[]) Class.forName("com.sun.tools.javac.Counters").getField("counts").get(null);
        System.out.println(java.util.Arrays.toString(counts));
        System.exit(status);
    }
}
