import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The constants and attributes of Java 7 to 17. */
public class Modern {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.RECORD_COMPONENT, ElementType.PARAMETER, ElementType.FIELD})
    @interface Seen { String[] value() default {"a"}; }

    @interface Unseen {}

    sealed interface Node permits Leaf, Pair {
        default int depth() { return base() + hidden(); }
        static int base() { return 1; }
        private int hidden() { return 0; }
    }

    record Leaf(@Seen({"b", "c"}) @Unseen long value) implements Node {
        public int depth() { return Node.super.depth(); }
    }

    record Pair<T>(List<T> left, @Seen Node right) implements Node, Comparable<Node> {
        public int compareTo(@Unseen Node other) { return other instanceof Pair<?> pair ? pair.right.depth() : 0; }
    }

    private int secret;

    class Lambdas {
        Supplier<Object> all(List<String> names, double scale) {
            Function<Long, Leaf> make = Leaf::new;
            Function<Node, Integer> depth = Node::depth;
            names.forEach(name -> System.out.println(name + scale + secret));
            return names.isEmpty() ? Node::base : () -> make.andThen(depth);
        }
    }
}
