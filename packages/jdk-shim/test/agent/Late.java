import com.sun.tools.attach.VirtualMachine;
import java.io.File;
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;

/** Loads an agent into its own VM, in the middle of linking a class that the agent then redefines. */
public class Late {
    static VirtualMachine self;

    public static class Agent implements ClassFileTransformer {
        static Instrumentation given;

        public static void agentmain(String options, Instrumentation instrumentation) {
            if (options.equals("fail")) throw new IllegalStateException();
            System.out.println(Thread.currentThread().getName() + " " + options.equals("a=\u00e9 b"));
            (given = instrumentation).addTransformer(new Agent(), true);
        }

        @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            return old == null ? null : Instrumenting.edit(bytes, "OptionalInt.empty", "OptionalInt.blank");
        }
    }

    /** Has its own `owner`, and brings in the agent when that needs `Trigger`. */
    static class Loader extends ClassLoader {
        final String owner, replacement, jar;

        Loader(String owner, String replacement, String jar) {
            this.owner = owner;
            this.replacement = replacement;
            this.jar = jar;
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.equals(owner) && !name.equals("Trigger")) return super.loadClass(name, resolve);
            try {
                if (name.equals("Trigger")) {
                    self.loadAgent(jar, "a=\u00e9 b");
                    byte[] other = Instrumenting.edit(Instrumenting.bytesOf(replacement), replacement, owner);
                    Agent.given.redefineClasses(new ClassDefinition(findLoadedClass(owner), other));
                }
                byte[] bytes = Instrumenting.bytesOf(name);
                return defineClass(name, bytes, 0, bytes.length);
            } catch (Exception e) {
                throw new ClassNotFoundException(name, e);
            }
        }

        void runTwice() throws Exception {
            var run = loadClass(owner).getDeclaredMethod("run");
            run.setAccessible(true);
            System.out.println(run.invoke(null) + ", " + run.invoke(null));
        }
    }

    static String warm() {
        String text = null;
        for (int i = 0; i < 30_000; i++) text = OptionalInt.empty().toString();
        return text;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(warm());
        String pid = Long.toString(ProcessHandle.current().pid());
        while (!new File("/tmp/.java_pid" + pid).exists()) Thread.sleep(1);
        self = VirtualMachine.attach(pid);
        new Loader("VersionA", "VersionB", args[0]).runTwice();
        new Loader("CallerA", "CallerB", args[0]).runTwice();
        Agent.given.retransformClasses(OptionalInt.class, Object.class);
        System.out.println(warm());
        Instrumenting.attempt(() -> self.loadAgent(args[0], "fail"));
        Instrumenting.attempt(() -> self.loadAgent(args[1]));
        Instrumenting.attempt(() -> self.loadAgent("none.jar"));
    }
}

class CallerA {
    static String run() { return Trigger.get().concat("caller"); }
}

class CallerB {
    static String run() { return "new ".concat(Long.toString(1L << 40)); }
}
