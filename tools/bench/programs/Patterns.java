import java.util.function.LongSupplier;

/** Sealed types and pattern switches: differentiates an expression again and again. */
public class Patterns implements LongSupplier {
    sealed interface Term {}
    record Number(long value) implements Term {}
    record Variable() implements Term {}
    record Sum(Term left, Term right) implements Term {}
    record Product(Term left, Term right) implements Term {}

    static Term derive(Term term) {
        return switch (term) {
            case Number n -> new Number(0);
            case Variable v -> new Number(1);
            case Sum(Term a, Term b) -> new Sum(derive(a), derive(b));
            case Product(Term a, Term b) -> new Sum(new Product(derive(a), b), new Product(a, derive(b)));
        };
    }

    static long evaluate(Term term, long x) {
        return switch (term) {
            case Number(long value) -> value;
            case Variable v -> x;
            case Sum(Term a, Term b) -> evaluate(a, x) + evaluate(b, x);
            case Product(Number(long value), Term b) when value == 0 -> 0;
            case Product(Term a, Term b) -> evaluate(a, x) * evaluate(b, x);
        };
    }

    public long getAsLong() {
        Term term = new Variable();
        for (int i = 0; i < 8; i++) term = new Product(term, new Sum(new Variable(), new Number(i)));
        for (int i = 0; i < 6; i++) term = derive(term);
        return evaluate(term, 3) + term.hashCode();
    }
}
