import java.lang.instrument.*;
import java.util.List;
import java.util.jar.JarFile;
import java.util.concurrent.Callable;

/** The agent of an executable jar, which adds to the search paths. */
public class Launched {
    static Instrumentation instrumentation;

    public static void agentmain(String options, Instrumentation given) {
        instrumentation = given;
        System.out.println(List.of("'" + options + "'", given.isRedefineClassesSupported(), given.isRetransformClassesSupported(), given.isNativeMethodPrefixSupported()));
    }

    static void attempt(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Throwable e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        attempt(() -> Class.forName("OnBootPath").getClassLoader());
        attempt(() -> Class.forName("AddedLater"));
        instrumentation.appendToSystemClassLoaderSearch(new JarFile(args[0]));
        attempt(() -> Class.forName("AddedLater").getClassLoader().getName());
        attempt(() -> { instrumentation.retransformClasses(Launched.class); return "retransformed"; });
        attempt(() -> instrumentation.getObjectSize(null));
        attempt(() -> List.of(instrumentation.isModifiableClass(int.class), instrumentation.isModifiableClass(String.class)));
    }
}

class OnBootPath {}

class AddedLater {}
