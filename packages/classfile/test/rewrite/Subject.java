import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Code of every shape that frames and tables describe. Its result has line numbers and names of variables in it. */
public class Subject extends Exception implements Supplier<String> {
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Mark {
        String[] value() default {};
    }

    private final StringBuilder out = new StringBuilder();

    public Subject() {
        this(System.in == null);
    }

    Subject(boolean flag) {
        super(flag ? "yes" : new String(flag ? "a" : "b"));
    }

    public String get() {
        for (int key = -1; key < 5; key++) {
            out.append(switches(key)).append(merges(key)).append(wide(key, key / 2.0, new long[] {1, 2}));
            try {
                throwing(key);
            } catch (ArithmeticException | NullPointerException | Subject e) {
                out.append(e.getMessage()).append(e == this ? 0 : e.getStackTrace()[0].getLineNumber());
            } finally {
                out.append(';');
            }
        }
        return out + annotated("text");
    }

    static int switches(int key) {
        while (key < 0) key += 900;
        switch (key) { case 1, 2, 3: key += 1000; break; default: key = -key; }
        switch (key) { case -899: return 1; case 1002: return new long[2][3].length; }
        return key;
    }

    static String merges(int key) {
        Number number = key > 1 ? (Number) Integer.valueOf(key) : Double.valueOf(key);
        List<String> list = null;
        if (key == 2) list = new ArrayList<>();
        else if (key == 3) list = new LinkedList<>();
        Number[] numbers = new Long[] {7L};
        for (int i = 0; i < key; i++) {
            Number first = numbers[0];
            number = first.intValue() + number.intValue();
            numbers = new Float[] {1.5f};
        }
        Object either = key == 0 ? new int[3] : "text";
        return number + " " + (list == null ? -1 : list.size()) + numbers[0].intValue() + (either instanceof String);
    }

    static double wide(long a, double b, long[] cells) {
        { long gone = cells[0]++; a += gone; }
        { int low = 1; float high = 2; b += a > 0 ? low : high; }
        long copy = cells[1] = a;
        LongSupplier supplier = () -> copy;
        return b + supplier.getAsLong();
    }

    void throwing(int key) throws Subject {
        String nothing = key == 1 ? null : "some";
        synchronized (this) {
            if (key == 2) throw this;
            out.append(10 / key);
        }
        out.append(nothing.length());
    }

    static String annotated(Object value) {
        @Mark({"a", "b"}) List<@Mark String> list = new @Mark ArrayList<>();
        try {
            if (value instanceof @Mark String) list.add((@Mark String) value);
        } catch (@Mark IllegalStateException e) {
            return "";
        }
        return list.toString();
    }
}
