import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.*;

/** Each way in which a lambda or a method reference adapts its arguments, and what its class looks like. */
public class LambdaShapes extends ArrayList<String> {
    interface Noisy {
        int MARK = say("Noisy is initialized");

        void run();

        default void more() {}

        static String of(long a, double b) {
            return a + "/" + b;
        }

        private String own() {
            return "own";
        }

        default Supplier<String> inner() {
            return this::own;
        }
    }

    interface Mixed {
        Object apply(byte b, long l, char c, double d, boolean z, float f, short s);
    }

    record Pair(long a, String b) {}

    static int say(String text) {
        System.out.println(text);
        return 1;
    }

    @SuppressWarnings("unchecked")
    static <T> T lie(Object value) {
        return (T) value;
    }

    static void show(String name, Callable<?> action) {
        try {
            System.out.println(name + ": " + action.call());
        } catch (Throwable e) {
            System.out.println(name + ": " + e + " at " + e.getStackTrace()[0].getMethodName().replaceAll("\\d", ""));
        }
    }

    static Supplier<String> constant() {
        return () -> "same";
    }

    static long wide(long value) {
        return value << 33;
    }

    void inherited() {
        BiConsumer<Integer, Integer> range = this::removeRange;
        Supplier<String> text = super::toString;
        addAll(List.of("a", "b", "c"));
        range.accept(0, 1);
        say(text.get());
    }

    public static void main(String[] args) throws Exception {
        long big = 1L << 40;
        double half = 0.5;
        String word = "word";
        Supplier<String> captures = () -> big + word + half;
        show("captures", captures::get);
        Mixed mixed = (b, l, c, d, z, f, s) -> "" + b + l + c + d + z + f + s + big;
        show("mixed", () -> mixed.apply((byte) -1, big, 'c', half, true, 2f, (short) 3));
        show("box", () -> ((Function<String, Integer>) String::length).apply(word));
        show("box as Object", () -> ((Function<String, Object>) String::isEmpty).apply(word));
        show("box as Number", () -> ((Function<String, Number>) String::length).apply(word));
        show("box an argument", () -> ((IntFunction<String>) Objects::toString).apply(7));
        show("unbox", () -> ((BinaryOperator<Long>) Long::sum).apply(big, 2L));
        show("unbox null", () -> ((BinaryOperator<Long>) Long::sum).apply(null, 2L));
        show("unbox a result", () -> ((ToIntFunction<String>) Integer::valueOf).applyAsInt("12"));
        show("unbox a generic result", () -> ((IntSupplier) Optional.of(3)::get).getAsInt());
        show("widen", () -> ((IntToDoubleFunction) LambdaShapes::wide).applyAsDouble(3));
        show("unbox and widen", () -> ((Function<Character, Long>) LambdaShapes::wide).apply('a'));
        show("drop a wide result", () -> { ((LongConsumer) LambdaShapes::wide).accept(1); return "done"; });
        show("construct", () -> ((BiFunction<Long, String, Pair>) Pair::new).apply(big, word));
        show("array", () -> ((Function<int[], Object>) int[]::clone).apply(new int[2]).getClass());
        show("static of an interface", () -> ((BiFunction<Long, Double, String>) Noisy::of).apply(1L, half));
        show("Object's, by an interface", () -> ((Function<List<String>, String>) List::toString).apply(List.of(word)));
        show("wrong argument", () -> ((Function<String, Integer>) String::length).apply(lie(1)));
        show("null receiver", () -> ((Function<String, Integer>) String::length).apply(null));
        show("generic result", () -> (Object) ((Supplier<?>) (Supplier<String>) LambdaShapes.<List<String>>lie(List.of(1)).iterator()::next).get());
        show("caller", () -> ((Supplier<MethodHandles.Lookup>) MethodHandles::lookup).get().lookupClass().getNestHost());
        Runnable serializable = (Runnable & Serializable) () -> {};
        say("serializable: " + (serializable instanceof Serializable));
        show("one instance", () -> constant() == constant());
        Noisy noisy = () -> {};
        show("private of an interface", noisy.inner()::get);
        new LambdaShapes().inherited();

        Class<?> type = captures.getClass();
        say(type.getName().replaceAll("(\\$\\d+)?/0x\\p{XDigit}+", "") + " " + type.getName().matches(".*\\$\\d+/.*"));
        say(type.isHidden() + " " + type.isSynthetic() + " " + type.getModifiers() + " " + type.getNestHost());
        say("" + (type.getProtectionDomain() == LambdaShapes.class.getProtectionDomain()));
        for (var method : type.getDeclaredMethods()) say(method.getModifiers() + " " + method.getName());
        for (var field : type.getDeclaredFields()) say(field.getModifiers() + " " + field.getName() + " " + field.getType());
        for (var made : type.getDeclaredConstructors()) say(made.getModifiers() + " " + Arrays.toString(made.getParameterTypes()));
    }
}
