// test: {"modes": ["default", "stress"]}
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.*;
import java.util.function.*;

/** Finding, revealing and calling method handles; hidden classes. */
public class HandleLookups {
    interface Action { Object run() throws Throwable; }

    interface Greeter {
        String NAME = String.valueOf("greeter");
        default String greet() { return "default"; }
        private String secret() { return "secret"; }
        static String make() { return "static"; }
        String toString();
    }
    static class Plain implements Greeter {
        static long counter;
        byte small;
        volatile double wide;
        public final String fixed() { return "final"; }
        private String own() { return "own"; }
        public String toString() { return "plain"; }
    }
    abstract static class Partial implements Supplier<String> {}
    static class Lazy { static int value = 7; static { System.out.println("initializing"); } static int get() { return value; } }
    static class Template implements Supplier<Object> {
        static final Object SELF = new Template();
        public Object get() { return List.of(SELF == this, new Template[0].getClass().getComponentType().isHidden(), new Throwable().getStackTrace()[0].getMethodName()); }
    }

    static void attempt(Action action) {
        String text;
        try {
            text = String.valueOf(action.run());
        } catch (Throwable e) {
            text = e + " <- " + e.getCause();
        }
        System.out.println(text.replaceAll("@(0x)?\\p{XDigit}+|/0x\\p{XDigit}+|(?<=NoSuchFieldError).*", ""));
    }

    static void use(Action find, Object... args) {
        attempt(() -> MethodHandles.lookup().revealDirect((MethodHandle) find.run()));
        attempt(() -> ((MethodHandle) find.run()).invokeWithArguments(args));
    }

    public static void main(String[] args) throws Throwable {
        Lookup lookup = MethodHandles.lookup();
        MethodType text = methodType(String.class);
        Plain plain = new Plain();
        for (Class<?> type : List.of(Greeter.class, Plain.class)) {
            for (String name : List.of("greet", "secret", "make", "toString", "fixed", "own", "none", "<init>", "<clinit>")) {
                use(() -> lookup.findVirtual(type, name, text), plain);
                use(() -> lookup.findStatic(type, name, text));
                attempt(() -> MethodHandles.privateLookupIn(Plain.class, lookup).findSpecial(type, name, text, Plain.class).invoke(plain));
                use(() -> lookup.unreflect(type.getDeclaredMethod(name)), plain);
            }
            use(() -> lookup.findVirtual(type, "getClass", methodType(Class.class)), plain);
            use(() -> lookup.findConstructor(type, methodType(void.class)));
            use(() -> lookup.findStaticGetter(type, "NAME", String.class));
            use(() -> lookup.findGetter(type, "small", byte.class), plain);
            use(() -> lookup.findStaticSetter(type, "counter", long.class), 5);
        }
        use(() -> lookup.findVirtual(Partial.class, "get", methodType(Object.class)), new Partial() { public String get() { return "got"; } });
        use(() -> lookup.findConstructor(Partial.class, methodType(void.class)));
        use(() -> lookup.findVirtual(int.class, "toString", text));
        use(() -> lookup.findGetter(int[].class, "length", int.class));
        use(() -> lookup.findVirtual(String.class, "isLatin1", methodType(boolean.class)), "");
        use(() -> MethodHandles.publicLookup().findVirtual(String.class, "isLatin1", methodType(boolean.class)), "");
        use(() -> lookup.findVirtual(MethodHandle.class, "invoke", text), MethodHandles.constant(String.class, "constant"));
        use(() -> lookup.findVirtual(Object.class, "finalize", methodType(void.class)), plain);
        use(() -> lookup.findVirtual(Plain.class, "fixed", text), (Object) null);
        use(() -> lookup.findVirtual(Greeter.class, "greet", text), "no greeter");
        attempt(() -> ((int[]) lookup.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[3])).length);

        MethodHandle lazy = lookup.findStatic(Lazy.class, "get", methodType(int.class));
        attempt(() -> "found");
        attempt(() -> (int) lazy.invokeExact());
        attempt(() -> (long) lazy.invokeExact());
        VarHandle wide = lookup.findVarHandle(Plain.class, "wide", double.class);
        VarHandle small = lookup.findVarHandle(Plain.class, "small", byte.class);
        attempt(() -> List.of(wide.getAndAdd(plain, 1.5), wide.compareAndSet(plain, 1.5, 2), small.getAndBitwiseOr(plain, (byte) -1), plain.small, plain.wide));
        MutableCallSite site = new MutableCallSite(text);
        attempt(() -> site.dynamicInvoker().invoke());
        site.setTarget(MethodHandles.constant(String.class, "retargeted"));
        attempt(() -> site.dynamicInvoker().invoke());
        attempt(() -> MethodHandles.identity(long[].class).asCollector(long[].class, 126).asSpreader(long[].class, 126).invoke(new long[126]).getClass());
        attempt(() -> MethodHandleProxies.asInterfaceInstance(IntSupplier.class, lazy).getAsInt());

        byte[] bytes = HandleLookups.class.getResourceAsStream("HandleLookups$Template.class").readAllBytes();
        for (Lookup hidden : List.of(lookup.defineHiddenClass(bytes, true), lookup.defineHiddenClassWithClassData(bytes, "data", false, Lookup.ClassOption.NESTMATE))) {
            Class<?> type = hidden.lookupClass();
            attempt(() -> List.of(type, type.getNestHost(), type.arrayType(), type.getModifiers(), type.getNestMembers().length));
            attempt(() -> type.getDeclaringClass());
            attempt(() -> type.getSimpleName());
            attempt(() -> Class.forName(type.getName()));
            attempt(() -> MethodHandles.classData(hidden, "_", String.class));
            attempt(() -> ((Supplier<?>) hidden.findConstructor(type, methodType(void.class)).invoke()).get());
        }
        attempt(() -> lookup.defineClass(bytes));
        attempt(() -> lookup.defineClass(bytes));
    }
}
